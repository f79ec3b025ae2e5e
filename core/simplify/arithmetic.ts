/** Identities of binary operators. Each takes a constant operand of a commutative operator on the right. */
import { knownBits } from '../analysis/known-bits.ts';
import { floatOf, intOf, isPoison } from '../fold/fold.ts';
import { lowBits } from '../fold/integers.ts';
import { Constant, float, int, poison, Undef, zero } from '../ir/constants.ts';
import { type BinaryOpcode, Flag, type Opcode } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import type { BinaryInst } from '../ir/views.ts';
import { impliedValue, negated } from './conditions.ts';

type Identity = (a: Value, b: Value, flags: number) => Value | false | undefined;

const isZero = (value: Value): boolean => intOf(value)?.isZero ?? false;
const isOne = (value: Value): boolean => intOf(value)?.number === 1;
const isAllOnes = (value: Value): boolean => intOf(value)?.isAllOnes ?? false;
const isFloat = (value: Value, wanted: number): boolean => Object.is(floatOf(value)?.value, wanted);
const areOpposite = (a: Value, b: Value): boolean => negated(a) === b || negated(b) === a;
const has = (flags: number, wanted: number): boolean => (flags & wanted) === wanted;

/** The other operand, if `whole` applies the opcode to `part`. */
export function otherOperand(whole: Value, opcode: Opcode, part: Value): Value | undefined {
  if (!whole.is(opcode)) return undefined;
  const left = whole.operands[0];
  const right = whole.operands[1];
  return right === part ? left : left === part && whole.info.commutative ? right : undefined;
}

/** `and` or `or` of two conditions of which one decides the other. `decisive` is false for `and`. */
export function simplifyLogic(a: Value, b: Value, decisive: boolean): Value | undefined {
  const implied = impliedValue(a, !decisive, b);
  return implied === undefined ? undefined : implied === decisive ? int(a.type, Number(decisive)) : a;
}

function simplifyAnd(a: Value, b: Value): Value | undefined {
  if (a === b || isAllOnes(b) || otherOperand(b, 'or', a) || otherOperand(a, 'and', b)) return a;
  if (isZero(b) || otherOperand(a, 'or', b) || otherOperand(b, 'and', a)) return b;
  if (b instanceof Undef || areOpposite(a, b)) return zero(a.type);
  if (a.type.scalar.bits === 1) return simplifyLogic(a, b, false) ?? simplifyLogic(b, a, false);
  const mask = intOf(b)?.value;
  if (mask === undefined) return undefined;
  const { most, ones } = knownBits(a);
  return (most & ~mask) === 0n ? a : (most & mask) === (ones & mask) ? int(a.type, ones & mask) : undefined;
}

function simplifyOr(a: Value, b: Value): Value | undefined {
  if (a === b || isZero(b) || otherOperand(b, 'and', a) || otherOperand(a, 'or', b)) return a;
  if (isAllOnes(b) || otherOperand(a, 'and', b) || otherOperand(b, 'or', a)) return b;
  if (b instanceof Undef || areOpposite(a, b)) return int(a.type, -1);
  if (a.type.scalar.bits === 1) return simplifyLogic(a, b, true) ?? simplifyLogic(b, a, true);
  const mask = intOf(b)?.value;
  if (mask === undefined) return undefined;
  const { most, ones } = knownBits(a);
  return (mask & ~ones) === 0n ? a : (most & ~mask) === 0n ? b : undefined;
}

function anyShift(a: Value, b: Value): Value | undefined {
  if (isZero(a) || isZero(b)) return a;
  return (intOf(b)?.number ?? 0) >= a.type.scalar.bits ? poison(a.type) : undefined;
}

/** `x`, if `whole` is `x op part` with the flag that makes the operation reversible. */
const undone = (whole: Value, opcode: Opcode, part: Value, flag: number): Value | undefined =>
  whole.is(opcode) && whole.hasFlag(flag) ? otherOperand(whole, opcode, part) : undefined;

const isBelow = (a: Value, b: Value): boolean => intOf(b) !== undefined && knownBits(a).most < intOf(b)!.value;

function quotient(a: Value, b: Value, noWrap: number): Value | undefined {
  if (isZero(b)) return poison(a.type);
  if (isZero(a) || isOne(b)) return a;
  return a === b ? int(a.type, 1) : undone(a, 'mul', b, noWrap);
}

function remainder(a: Value, b: Value, opcode: Opcode, noWrap: number): Value | undefined {
  if (isZero(b)) return poison(a.type);
  if (isZero(a) || isOne(b) || a === b || undone(a, 'mul', b, noWrap)) return zero(a.type);
  return otherOperand(a, opcode, b) && a;
}

const IDENTITIES: Readonly<Record<BinaryOpcode, Identity>> = {
  add(a, b) {
    if (isZero(b)) return a;
    if (b instanceof Undef) return b;
    return areOpposite(a, b) ? int(a.type, -1) : (otherOperand(a, 'sub', b) ?? otherOperand(b, 'sub', a));
  },
  sub(a, b) {
    if (isZero(b)) return a;
    if (a === b) return zero(a.type);
    return b.is('sub') && b.left === a ? b.right : otherOperand(a, 'add', b);
  },
  mul(a, b) {
    if (isZero(b) || b instanceof Undef) return zero(a.type);
    return isOne(b) ? a : (undone(a, 'sdiv', b, Flag.exact) ?? undone(a, 'udiv', b, Flag.exact));
  },
  udiv: (a, b) => quotient(a, b, Flag.nuw) ?? (isBelow(a, b) && zero(a.type)),
  sdiv: (a, b) => quotient(a, b, Flag.nsw),
  urem: (a, b) => remainder(a, b, 'urem', Flag.nuw) ?? (isBelow(a, b) && a),
  srem: (a, b) => (isAllOnes(b) ? zero(a.type) : remainder(a, b, 'srem', Flag.nsw)),
  shl: (a, b) => anyShift(a, b) ?? undone(a, 'lshr', b, Flag.exact) ?? undone(a, 'ashr', b, Flag.exact),
  lshr(a, b) {
    const amount = intOf(b)?.number;
    const known = anyShift(a, b) ?? undone(a, 'shl', b, Flag.nuw);
    return known ?? (amount !== undefined && knownBits(a).most <= lowBits(amount) && zero(a.type));
  },
  ashr: (a, b) => anyShift(a, b) ?? (isAllOnes(a) ? a : undone(a, 'shl', b, Flag.nsw)),
  and: simplifyAnd,
  or: simplifyOr,
  xor(a, b) {
    if (isZero(b)) return a;
    if (a === b) return zero(a.type);
    if (b instanceof Undef) return b;
    return areOpposite(a, b) ? int(a.type, -1) : (otherOperand(a, 'xor', b) ?? otherOperand(b, 'xor', a));
  },
  fadd: (a, b, flags) => (isFloat(b, -0) || (isFloat(b, 0) && has(flags, Flag.nsz))) && a,
  fsub(a, b, flags) {
    if (isFloat(b, 0) || (isFloat(b, -0) && has(flags, Flag.nsz))) return a;
    return a === b && has(flags, Flag.nnan) && zero(a.type);
  },
  fmul: (a, b, flags) => (isFloat(b, 1) ? a : floatOf(b)?.value === 0 && has(flags, Flag.nnan | Flag.nsz) && b),
  fdiv(a, b, flags) {
    if (isFloat(b, 1) || (floatOf(a)?.value === 0 && has(flags, Flag.nnan | Flag.nsz))) return a;
    return a === b && has(flags, Flag.nnan) && float(a.type, 1);
  },
  frem: () => undefined,
};

export function simplifyBinary({ info, operands, flags, type }: BinaryInst): Value | undefined {
  const left = operands[0];
  const right = operands[1];
  const identity = IDENTITIES[info.name as BinaryOpcode];
  if (!(left instanceof Constant || right instanceof Constant))
    return ((info.domain === 'int' || left === right) && identity(left, right, flags)) || undefined;
  if (isPoison(left) || isPoison(right)) return poison(type);
  return (
    (info.commutative && left instanceof Constant ? identity(right, left, flags) : identity(left, right, flags)) ||
    undefined
  );
}
