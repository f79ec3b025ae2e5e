import { isTriviallyDead } from '../ir/effects.ts';
import { Instruction } from '../ir/instruction.ts';
import { Value } from '../ir/value.ts';

/** Erases those of the values that are dead instructions, then the operands that this leaves dead, and so on. */
export function eraseIfDead(values: Value | readonly Value[]): void {
  const pending = values instanceof Value ? [values] : values.slice();
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (!(value instanceof Instruction) || value.erased || !isTriviallyDead(value)) continue;
    value.erase();
    for (let index = 0; index < value.operands.length; index++) pending.push(value.operands[index]);
  }
}
