/** The source's wishes for a loop or a branch, as the control operands of a merge instruction. */
import type { Instruction } from 'passmill';
import { childNodes } from '../../spirv/dialect.ts';
import { LoopControl, SelectionControl } from '../../spirv/enums.generated.ts';

const UNROLLING: Readonly<Record<string, LoopControl>> = {
  'llvm.loop.unroll.disable': LoopControl.DontUnroll,
  'llvm.loop.unroll.enable': LoopControl.Unroll,
  'llvm.loop.unroll.full': LoopControl.Unroll,
  'llvm.loop.unroll.count': LoopControl.Unroll,
};

/** By the number in `!hlsl.controlflow.hint`: none, `[branch]`, `[flatten]`. */
const FLATTENING = [SelectionControl.None, SelectionControl.DontFlatten, SelectionControl.Flatten];

export function loopControl(backEdges: readonly Instruction[]): LoopControl {
  const properties = backEdges.flatMap((branch) => childNodes(branch.getMetadata('llvm.loop')));
  const name = properties.map((node) => node.string(0) ?? '').find((text) => Object.hasOwn(UNROLLING, text));
  return name ? UNROLLING[name] : LoopControl.None;
}

export const selectionControl = (branch: Instruction): SelectionControl =>
  FLATTENING[branch.getMetadata('hlsl.controlflow.hint')?.number(1) ?? 0] ?? SelectionControl.None;
