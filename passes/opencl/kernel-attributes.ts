/** The attributes of OpenCL kernels, and the execution modes that stand for them. For both directions. */
import { DOUBLE, FLOAT, HALF, I16, I32, I64, I8, memberCount, type Type, vectorType } from 'passmill';
import { ExecutionMode } from '../spirv/enums.generated.ts';

/** Attachments that hold the mode's operands, with how many the mode has. */
export const SIZE_ATTRIBUTES: readonly (readonly [name: string, mode: ExecutionMode, count: number])[] = [
  ['reqd_work_group_size', ExecutionMode.LocalSize, 3],
  ['work_group_size_hint', ExecutionMode.LocalSizeHint, 3],
  ['intel_reqd_sub_group_size', ExecutionMode.SubgroupSize, 1],
];

/** The lists of functions that run when a program is loaded and unloaded. */
export const STRUCTOR_LISTS: readonly (readonly [name: string, mode: ExecutionMode])[] = [
  ['llvm.global_ctors', ExecutionMode.Initializer],
  ['llvm.global_dtors', ExecutionMode.Finalizer],
];

const HINTED_TYPES: readonly Type[] = [I8, I16, I32, I64, HALF, FLOAT, DOUBLE];

/** The operand of `VecTypeHint`: the length in the high half, the element type in the low. */
export const encodeTypeHint = (type: Type): number =>
  (memberCount(type) << 16) | Math.max(0, HINTED_TYPES.indexOf(type.scalar));

export function decodeTypeHint(hint: number): Type {
  const element = HINTED_TYPES[hint & 0xffff] ?? I32;
  return hint >> 16 > 1 ? vectorType(element, hint >> 16) : element;
}
