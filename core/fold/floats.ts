/**
 * Float operators and intrinsics on constants, rounded as IEEE 754 says. Formats up to `double` only. For the
 * narrower ones, rounding a correct `double` result again is exact, since it has over twice their precision.
 * Functions such as `sin` are left alone: each device rounds them in its own way.
 */
import { type ConstantFloat, float, floatFromBits } from '../ir/constants.ts';
import { convertFloatBits, floatToBits } from '../ir/float.ts';
import type { FloatBinaryOpcode, FloatPredicate } from '../ir/opcodes.ts';
import { floatOutcomes, Outcome } from '../ir/predicates.ts';
import type { FloatType } from '../ir/types.ts';
import { bitLength, lowBits, signBit } from './integers.ts';

export const FLOAT_OPERATORS: Readonly<Record<FloatBinaryOpcode, (a: number, b: number) => number>> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
  frem: (a, b) => a % b,
};

export function compareFloats(predicate: FloatPredicate, a: number, b: number): boolean {
  const outcome = a === b ? Outcome.equal : a > b ? Outcome.greater : a < b ? Outcome.less : Outcome.unordered;
  return (floatOutcomes(predicate) & outcome) !== 0;
}

export function isSubnormal({ type, value }: ConstantFloat): boolean {
  const leastNormal = type.format === 'half' ? 2 ** -14 : type.format === 'double' ? 2 ** -1022 : 2 ** -126;
  return value !== 0 && Math.abs(value) < leastNormal;
}

export const negateFloat = ({ type, bits }: ConstantFloat): ConstantFloat =>
  floatFromBits(type, bits ^ signBit(type.bits));

/** The float nearest to `integer * 2 ** exponent`. It goes through fp128 with a sticky bit, so it rounds once. */
export function roundToFloat(type: FloatType, integer: bigint, exponent = 0): ConstantFloat {
  if (!integer) return float(type, 0);
  const magnitude = integer < 0n ? -integer : integer;
  const excess = bitLength(magnitude) - 113;
  const sticky = excess > 0 && magnitude & lowBits(excess) ? 1n : 0n;
  const biased = exponent + excess + 112 + 16383;
  if (biased > 32766) return float(type, integer < 0n ? -Infinity : Infinity);
  const fraction = ((magnitude >> BigInt(excess)) | sticky) & lowBits(112);
  const bits = (integer < 0n ? signBit(128) : 0n) | (BigInt(biased) << 112n) | fraction;
  return floatFromBits(type, convertFloatBits(bits, 'fp128', type.format));
}

/** A finite number as `[integer, exponent]`. */
function decompose(value: number): [bigint, number] {
  const bits = floatToBits('double', Math.abs(value));
  const biased = Number(bits >> 52n);
  const significand = biased ? (bits & lowBits(52)) | (1n << 52n) : bits;
  return [value < 0 ? -significand : significand, Math.max(biased, 1) - 1075];
}

function fusedMultiplyAdd(a: ConstantFloat, b: ConstantFloat, c: ConstantFloat): ConstantFloat {
  if (!Number.isFinite(a.value) || !Number.isFinite(b.value) || !a.value || !b.value)
    return float(a.type, a.value * b.value + c.value);
  if (!Number.isFinite(c.value)) return float(a.type, c.value);
  const [[x, xScale], [y, yScale], [z, zScale]] = [a, b, c].map(({ value }) => decompose(value));
  const scale = Math.min(xScale + yScale, zScale);
  return roundToFloat(a.type, ((x * y) << BigInt(xScale + yScale - scale)) + (z << BigInt(zScale - scale)), scale);
}

const roundHalfAway = (x: number): number => Math.sign(x) * Math.round(Math.abs(x));
const roundHalfEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * roundHalfAway(x / 2) : roundHalfAway(x));
const withSign = (a: ConstantFloat, sign: bigint): ConstantFloat =>
  floatFromBits(a.type, (a.bits & lowBits(a.type.bits - 1)) | sign);

type FloatIntrinsic = (...args: ConstantFloat[]) => ConstantFloat;

const onNumbers =
  (operator: (...args: number[]) => number): FloatIntrinsic =>
  (...args) =>
    float(args[0].type, operator(...args.map(({ value }) => value)));
const ignoringNaN = (pick: (a: number, b: number) => number): FloatIntrinsic =>
  onNumbers((a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : pick(a, b)));

export const FLOAT_INTRINSICS: Readonly<Record<string, FloatIntrinsic>> = {
  fabs: (a) => withSign(a, 0n),
  copysign: (a, b) => withSign(a, b.bits & signBit(b.type.bits)),
  sqrt: onNumbers(Math.sqrt),
  floor: onNumbers(Math.floor),
  ceil: onNumbers(Math.ceil),
  trunc: onNumbers(Math.trunc),
  round: onNumbers(roundHalfAway),
  roundeven: onNumbers(roundHalfEven),
  rint: onNumbers(roundHalfEven),
  nearbyint: onNumbers(roundHalfEven),
  minnum: ignoringNaN(Math.min),
  maxnum: ignoringNaN(Math.max),
  minimumnum: ignoringNaN(Math.min),
  maximumnum: ignoringNaN(Math.max),
  minimum: onNumbers(Math.min),
  maximum: onNumbers(Math.max),
  fma: fusedMultiplyAdd,
  fmuladd: fusedMultiplyAdd,
};
