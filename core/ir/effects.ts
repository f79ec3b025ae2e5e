/** What executing an instruction may do beside computing its result. Every answer errs on the safe side. */
import { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import { calledIntrinsic } from './intrinsics.ts';
import { Access, memoryEffects } from './memory-effects.ts';
import { Flag, Form } from './opcodes.ts';
import type { AnyCall } from './views.ts';

/** `Access` bits for any memory. */
export function callAccess(call: AnyCall): number {
  if (calledIntrinsic(call)?.pure || call.isDebug()) return Access.none;
  const { callee, attributes } = call as AnyCall;
  const own = memoryEffects(attributes.fn).any;
  return callee instanceof Func ? own & memoryEffects(callee.attributes.fn).any : own;
}

/** `Access` bits for any memory. A volatile or ordered access counts as both a read and a write. */
export function memoryAccess(instruction: Instruction): number {
  if (instruction.isCall()) return callAccess(instruction);
  if (instruction.is('load', 'store')) {
    if (instruction.hasFlag(Flag.volatile) || (instruction.atomic && instruction.atomic.ordering !== 'unordered'))
      return Access.readwrite;
    return instruction.opcode === 'load' ? Access.read : Access.write;
  }
  return instruction.info.form === Form.atomic || instruction.is('va_arg', 'catchpad', 'catchret')
    ? Access.readwrite
    : Access.none;
}

export const mayReadMemory = (instruction: Instruction): boolean => (memoryAccess(instruction) & Access.read) !== 0;
export const mayWriteMemory = (instruction: Instruction): boolean => (memoryAccess(instruction) & Access.write) !== 0;

/** Whether the call is sure to come back: it neither unwinds nor runs for ever. */
export function callReturns(call: AnyCall): boolean {
  if (calledIntrinsic(call)?.pure) return true;
  // LLVM gives an intrinsic its attributes by name, and those that touch no memory all return.
  const returns =
    call.hasAttribute('willreturn') || (call.callee.name.startsWith('llvm.') && !call.hasAttribute('noreturn'));
  return returns && call.hasAttribute('nounwind');
}

/** Whether the instruction writes memory, may not return, or has a structural role. */
export function hasSideEffects(instruction: Instruction): boolean {
  const { form, pinned } = instruction.info;
  if (pinned) return true;
  if (form === Form.load) return mayWriteMemory(instruction);
  return instruction.isCall() && (mayWriteMemory(instruction) || !callReturns(instruction));
}

/** Whether the instruction can be erased as it is. Debug records and intrinsics are never dead. */
export function isTriviallyDead(instruction: Instruction): boolean {
  return !instruction.isUsed && !hasSideEffects(instruction) && !instruction.isDebug();
}

/** Whether the set of lanes that run the instruction together matters, so that it must not cross control flow. */
export const isConvergent = (instruction: Instruction): boolean =>
  instruction.isCall() && instruction.hasAttribute('convergent');
