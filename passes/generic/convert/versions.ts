import { errorAt, Instruction, type UserError, type Value } from 'passmill';

export const OLDEST = 14;
export const NEWEST = 22;
export const TARGET_TYPES_SINCE = 16;
export const OPAQUE_ONLY_SINCE = 17;

/** Throw it for a construct whose meaning cannot be kept. */
export function lacks(version: number, construct: string, at?: Value): UserError {
  // Bitcode has no lines to point at.
  const where = at instanceof Instruction && at.sourceOffset < 0 ? `, in @${at.func!.name}` : '';
  return errorAt(at, `cannot convert to LLVM ${version}, which has nothing that means ${construct}${where}`);
}

/** Reads rows such as `{ 15: 'a b', 16: 'c' }` into the version of each name. */
export const versionTable = (rows: Readonly<Record<number, string>>): ReadonlyMap<string, number> =>
  new Map(
    Object.entries(rows).flatMap(([version, names]) => names.split(/\s+/).map((name) => [name, Number(version)])),
  );
