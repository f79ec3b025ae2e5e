/**
 * Which of LLVM's types SPIR-V has, and how the writer holds the others.
 *
 * An integer of an odd width is held zero-extended in the next wider type, and a vector of an odd length in an array.
 * Moving such values needs no lowering. The legalizing passes rewrite every operation that would notice.
 */
import type { Type, VectorType } from 'passmill';

export const storedBits = (bits: number): number => Math.max(8, 2 ** Math.ceil(Math.log2(bits)));

/** An integer, or a vector of them, that is held in a wider type. */
export const isOddInteger = ({ scalar: { kind, bits } }: Type): boolean =>
  kind === 'int' && bits !== 32 && bits > 1 && bits < 64 && bits !== 8 && bits !== 16;

export function maxVectorLength(isShader: boolean, target: { allowsExtension(name: string): boolean }): number {
  return isShader ? 4 : target.allowsExtension('SPV_INTEL_vector_compute') ? Infinity : 16;
}

export const isStandardLength = (length: number): boolean =>
  (length >= 2 && length <= 4) || length === 8 || length === 16;

export const isLegalVector = ({ length, element }: VectorType, maxLength: number): boolean =>
  element.kind !== 'pointer' &&
  length > 1 &&
  (maxLength === Infinity || (length <= maxLength && isStandardLength(length)));
