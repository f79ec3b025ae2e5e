import { type Constant, I32, int, vector } from 'passmill';
import type { FunctionMetadata } from '../../services/index.ts';

/** A kernel's `reqd_work_group_size` as a `<3 x i32>`, if it has one. */
export function requiredWorkGroupSize(entry: FunctionMetadata | undefined): Constant | undefined {
  if (!entry?.threadGroupSize.dim0) return undefined;
  const { dim0, dim1, dim2 } = entry.threadGroupSize;
  return vector([dim0, dim1, dim2].map((size) => int(I32, size || 1)));
}
