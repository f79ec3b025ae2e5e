import type { Type } from './types.ts';

/** Input past these limits is refused. All are far above what compilers emit. */
export const LIMITS = {
  /** Offsets into the input are 32-bit. */
  inputBytes: 2 ** 31 - 1,
  /** Of types, constants and inline metadata inside each other. */
  nesting: 256,
  /** LLVM's own limit. */
  integerBits: 2 ** 23,
  vectorLanes: 2 ** 20,
} as const;

/** How deep structs and arrays lie inside each other in `type`; past the limit for a struct that holds itself. */
export function nestingOf(type: Type, known: Map<Type, number>, depth = 0): number {
  if (type.kind !== 'struct' && type.kind !== 'array') return 0;
  let nesting = known.get(type);
  if (nesting !== undefined) return nesting;
  known.set(type, Infinity);
  nesting =
    depth > LIMITS.nesting
      ? Infinity
      : type.parts.reduce((deepest, part) => Math.max(deepest, 1 + nestingOf(part, known, depth + 1)), 1);
  known.set(type, nesting);
  return nesting;
}
