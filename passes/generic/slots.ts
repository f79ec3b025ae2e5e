import type { AllocaInst, Func } from 'passmill';

/** The stack slots in the function's entry block. */
export function slotsIn(fn: Func): AllocaInst[] {
  const slots: AllocaInst[] = [];
  for (let instruction = fn.entry.first; instruction; instruction = instruction.next)
    if (instruction.is('alloca')) slots.push(instruction);
  return slots;
}
