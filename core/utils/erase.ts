import { isTriviallyDead } from '../ir/effects.ts';
import { Instruction } from '../ir/instruction.ts';
import type { Value } from '../ir/value.ts';

/** Erases those of the values that are dead instructions, then the operands that this leaves dead, and so on. */
export function eraseIfDead(values: Value | readonly Value[]): void {
  const pending = [values].flat();
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (!(value instanceof Instruction) || value.erased || !isTriviallyDead(value)) continue;
    value.erase();
    for (const operand of value.operands) pending.push(operand);
  }
}
