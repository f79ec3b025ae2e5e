/** Integer operators and intrinsics on constants. */
import { bool, type Constant, type ConstantInt, int, poison } from '../ir/constants.ts';
import type { IntBinaryOpcode, IntPredicate } from '../ir/opcodes.ts';
import { intOutcomes, isSignedPredicate, Outcome } from '../ir/predicates.ts';

const makeLowBits = (count: number): bigint => (1n << BigInt(count)) - 1n;
/** Making a bigint is slow, and these are asked for all the time. */
const LOW_BITS = Array.from({ length: 65 }, (_, count) => makeLowBits(count));

export const lowBits = (count: number): bigint => LOW_BITS[count] ?? makeLowBits(count);
export const signBit = (width: number): bigint => lowBits(width - 1) + 1n;
/** How many bits a value that is not negative needs. */
export const bitLength = (value: bigint): number => (value ? value.toString(2).length : 0);
/** `width` for zero. */
export const trailingZeros = (value: bigint, width: number): number => (value ? bitLength(value & -value) - 1 : width);
export const isPowerOfTwo = (value: bigint): boolean => value > 0n && (value & (value - 1n)) === 0n;

/** Undefined stands for poison. */
type Operator = (a: ConstantInt, b: ConstantInt) => bigint | undefined;

const shift =
  (operator: Operator): Operator =>
  (a, b) =>
    b.number < a.type.bits ? operator(a, b) : undefined;
const canDivideSigned = (a: ConstantInt, b: ConstantInt): boolean =>
  !b.isZero && !(b.isAllOnes && a.value === signBit(a.type.bits));

const OPERATORS: Readonly<Record<IntBinaryOpcode, Operator>> = {
  add: (a, b) => a.value + b.value,
  sub: (a, b) => a.value - b.value,
  mul: (a, b) => a.value * b.value,
  udiv: (a, b) => (b.isZero ? undefined : a.value / b.value),
  urem: (a, b) => (b.isZero ? undefined : a.value % b.value),
  sdiv: (a, b) => (canDivideSigned(a, b) ? a.signed / b.signed : undefined),
  srem: (a, b) => (canDivideSigned(a, b) ? a.signed % b.signed : undefined),
  shl: shift((a, b) => a.value << b.value),
  lshr: shift((a, b) => a.value >> b.value),
  ashr: shift((a, b) => a.signed >> b.value),
  and: (a, b) => a.value & b.value,
  or: (a, b) => a.value | b.value,
  xor: (a, b) => a.value ^ b.value,
};

export function foldIntBinary(opcode: IntBinaryOpcode, a: ConstantInt, b: ConstantInt): Constant {
  const result = OPERATORS[opcode](a, b);
  return result === undefined ? poison(a.type) : int(a.type, result);
}

export function compareInts(predicate: IntPredicate, a: ConstantInt, b: ConstantInt): boolean {
  const isLess = isSignedPredicate(predicate) ? a.signed < b.signed : a.value < b.value;
  return (intOutcomes(predicate) & (a === b ? Outcome.equal : isLess ? Outcome.less : Outcome.greater)) !== 0;
}

const EXACT = { add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b } satisfies Record<
  string,
  (a: bigint, b: bigint) => bigint
>;

/** For `sadd`, `umul` and the like: the true result, and the nearest value that the type holds. */
function withoutWrapping(name: string, a: ConstantInt, b: ConstantInt): [exact: bigint, clamped: bigint] {
  const { bits } = a.type;
  const operator = EXACT[name.slice(1, 4) as keyof typeof EXACT];
  const [exact, least, most] =
    name[0] === 's'
      ? [operator(a.signed, b.signed), -signBit(bits), signBit(bits) - 1n]
      : [operator(a.value, b.value), 0n, lowBits(bits)];
  return [exact, exact < least ? least : exact > most ? most : exact];
}

/** The two members of `llvm.sadd.with.overflow` and its kin. */
export function foldWithOverflow(name: string, a: ConstantInt, b: ConstantInt): [Constant, ConstantInt] {
  const [exact, clamped] = withoutWrapping(name, a, b);
  return [int(a.type, exact), bool(exact !== clamped)];
}

function reverseDigits({ value, type }: ConstantInt, digitBits: number): bigint {
  let result = 0n;
  for (let at = 0; at < type.bits; at += digitBits)
    result = (result << BigInt(digitBits)) | ((value >> BigInt(at)) & lowBits(digitBits));
  return result;
}

const joined = (high: ConstantInt, low: ConstantInt): bigint => (high.value << BigInt(low.type.bits)) | low.value;
const order = (a: bigint, b: bigint): bigint => (a < b ? -1n : a > b ? 1n : 0n);

/** Undefined stands for poison. */
export const INT_INTRINSICS: Readonly<Record<string, (...args: ConstantInt[]) => bigint | number | undefined>> = {
  abs: (a, poisonous) =>
    a.value === signBit(a.type.bits) && !poisonous.isZero ? undefined : a.signed < 0n ? -a.signed : a.value,
  smax: (a, b) => (a.signed > b.signed ? a : b).value,
  smin: (a, b) => (a.signed < b.signed ? a : b).value,
  umax: (a, b) => (a.value > b.value ? a : b).value,
  umin: (a, b) => (a.value < b.value ? a : b).value,
  bitreverse: (a) => reverseDigits(a, 1),
  bswap: (a) => reverseDigits(a, 8),
  ctpop: (a) => a.value.toString(2).replaceAll('0', '').length,
  ctlz: (a, poisonous) => (a.isZero && !poisonous.isZero ? undefined : a.type.bits - bitLength(a.value)),
  cttz: (a, poisonous) => (a.isZero && !poisonous.isZero ? undefined : trailingZeros(a.value, a.type.bits)),
  fshl: (a, b, by) => (joined(a, b) << (by.value % BigInt(a.type.bits))) >> BigInt(a.type.bits),
  fshr: (a, b, by) => joined(a, b) >> (by.value % BigInt(a.type.bits)),
  'sadd.sat': (a, b) => withoutWrapping('sadd', a, b)[1],
  'uadd.sat': (a, b) => withoutWrapping('uadd', a, b)[1],
  'ssub.sat': (a, b) => withoutWrapping('ssub', a, b)[1],
  'usub.sat': (a, b) => withoutWrapping('usub', a, b)[1],
  scmp: (a, b) => order(a.signed, b.signed),
  ucmp: (a, b) => order(a.value, b.value),
};
