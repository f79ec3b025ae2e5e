/** Moving accesses to the same memory as seen from another address space. */
import {
  calledIntrinsic,
  declareIntrinsic,
  Flag,
  type Instruction,
  memoryTransferOf,
  pointerType,
  type PointerType,
  type Type,
  type Use,
  type Value,
} from 'passmill';

/** The pointer type with another address space. */
export const inSpace = (type: Type, space: number): PointerType => pointerType(space, (type as PointerType).pointee);

/** Whether the operand is an address that is accessed, and would do as well in any address space. */
export function isPlainAddress({ user, index }: Use<Instruction>): boolean {
  if (user.is('load', 'store', 'atomicrmw', 'cmpxchg'))
    return index === (user.is('store') ? 1 : 0) && !user.hasFlag(Flag.volatile);
  return index < 2 && memoryTransferOf(user)?.isVolatile === false;
}

/** For a use that `isPlainAddress`. A memory intrinsic has its pointer types in its name. */
export function setAddress({ user, index }: Use<Instruction>, pointer: Value): void {
  user.setOperand(index, pointer);
  if (!user.is('call')) return;
  const { attributes, callee } = user;
  const overload = declareIntrinsic(
    user.module,
    calledIntrinsic(user)!.name,
    user.type,
    user.args.map(({ type }) => type),
  );
  if (user.calledFunction && callee !== overload && overload.attributes.fn.isEmpty)
    overload.attributes = user.calledFunction.attributes;
  user.callee = overload;
  user.attributes = attributes.withParam(index, attributes.param(index).without('nonnull'));
}

/** A copy of a `getelementptr`, `bitcast`, `select` or `phi` that yields a pointer in `space`, ahead of the original. */
export function copyInSpace(original: Instruction, operands: readonly Value[], space: number): Instruction {
  const copy = original.clone(operands);
  copy.mutateType(inSpace(original.type, space));
  copy.insertBefore(original).takeName(original);
  return copy;
}
