/** Constant folding. */
import { type Constant, ConstantInt, int } from './constants.ts';
import type { DataLayout } from './data-layout.ts';
import type { Instruction } from './instruction.ts';

/** The constant that an instruction yields for these constant operands, if that is known exactly. */
export function foldInstruction(
  instruction: Instruction,
  operands: readonly Constant[],
  _layout: DataLayout,
): Constant | undefined {
  const [source] = operands;
  if (!(source instanceof ConstantInt) || instruction.flags) return undefined;
  if (instruction.is('zext', 'trunc')) return int(instruction.type, source.value);
  return instruction.is('sext') ? int(instruction.type, source.signed) : undefined;
}
