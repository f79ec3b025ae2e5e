/**
 * Constant folding. Every result is exact, or a value that the instruction is allowed to yield: an overflow that a
 * flag would turn into poison folds to the wrapped value.
 */
import {
  aggregate,
  bool,
  Constant,
  ConstantExpr,
  constantExpr,
  ConstantFloat,
  ConstantInt,
  float,
  int,
  numberOf,
  poison,
  undef,
  Undef,
  zero,
} from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import type { Func } from '../ir/function.ts';
import { GlobalAlias, GlobalValue } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import type {
  BinaryOpcode,
  CastOpcode,
  FloatBinaryOpcode,
  FloatPredicate,
  IntBinaryOpcode,
  IntPredicate,
  Predicate,
} from '../ir/opcodes.ts';
import { compareType } from '../ir/result-types.ts';
import { type FloatType, I1, memberCount, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst } from '../ir/views.ts';
import { compareFloats, FLOAT_INTRINSICS, FLOAT_OPERATORS, isSubnormal, negateFloat, roundToFloat } from './floats.ts';
import { compareInts, foldIntBinary, foldWithOverflow, INT_INTRINSICS, lowBits, signBit } from './integers.ts';
import { foldBitcast, foldLoad } from './memory.ts';

type Folded = Constant | undefined;

/** `insertvalue` copies every member, so it is not folded in larger aggregates. */
const MAX_INSERT_MEMBERS = 256;

export const isPoison = (value: Value): boolean => value instanceof Undef && value.isPoison;
const isNumber = (value: Value): value is ConstantFloat => value instanceof ConstantFloat && value.type.bits <= 64;
const isInt = (value: Value): value is ConstantInt => value instanceof ConstantInt;

/** The integer that a value is, or that it has in every lane. */
export function intOf(value: Value): ConstantInt | undefined {
  if (!(value instanceof Constant)) return undefined;
  if (value instanceof ConstantInt) return value;
  const lane = value.type.kind === 'vector' ? value.splat : undefined;
  return lane instanceof ConstantInt ? lane : undefined;
}

/** The float that a value is, or that it has in every lane. Only for formats whose `value` is exact. */
export function floatOf(value: Value): ConstantFloat | undefined {
  const lane = value instanceof Constant ? value.splat : undefined;
  return lane && isNumber(lane) ? lane : undefined;
}

function fromMembers(type: Type, memberFor: (index: number) => Folded): Folded {
  if (type.kind === 'vector' && type.scalable) return undefined;
  const members: Constant[] = [];
  for (let index = 0; index < memberCount(type); index++) {
    const member = memberFor(index);
    if (!member) return undefined;
    members.push(member);
  }
  return aggregate(type, members);
}

/** Folds each lane alone. A scalar operand serves all lanes. */
function lanewise(type: Type, operands: readonly Constant[], fold: (...lanes: Constant[]) => Folded): Folded {
  if (type.kind !== 'vector') return fold(...operands);
  return fromMembers(type, (lane) => {
    const lanes = operands.map((operand) => (operand.type.kind === 'vector' ? operand.member(lane) : operand));
    return lanes.every((value) => value !== undefined) ? fold(...lanes) : undefined;
  });
}

/** An undef operand may be taken for any value, so the result is either undef again or that of a handy choice. */
function foldUndefBinary(opcode: BinaryOpcode, a: Constant, b: Constant): Constant {
  const { type } = a;
  if (type.kind === 'float') return a === b ? a : float(type, NaN);
  if (opcode === 'add' || opcode === 'sub' || opcode === 'xor') return undef(type);
  if (opcode === 'or') return int(type, -1);
  return b instanceof Undef && opcode !== 'and' && opcode !== 'mul' ? poison(type) : zero(type);
}

export function foldBinary(opcode: BinaryOpcode, left: Constant, right: Constant): Folded {
  return lanewise(left.type, [left, right], (a, b) => {
    if (isInt(a) && isInt(b)) return foldIntBinary(opcode as IntBinaryOpcode, a, b);
    if (isNumber(a) && isNumber(b))
      return float(a.type, FLOAT_OPERATORS[opcode as FloatBinaryOpcode](a.value, b.value));
    if (isPoison(a) || isPoison(b)) return poison(a.type);
    return a instanceof Undef || b instanceof Undef ? foldUndefBinary(opcode, a, b) : undefined;
  });
}

/** Only in address space 0 is null sure to be no object's address. */
const isNonNullGlobal = (value: Constant): boolean =>
  value instanceof GlobalValue &&
  !(value instanceof GlobalAlias) &&
  value.linkage !== 'extern_weak' &&
  value.addressSpace === 0;

export function foldCompare(predicate: Predicate, left: Constant, right: Constant): Folded {
  return lanewise(compareType(left.type), [left, right], (a, b) => {
    if (isInt(a) && isInt(b)) return bool(compareInts(predicate as IntPredicate, a, b));
    if (isNumber(a) && isNumber(b)) return bool(compareFloats(predicate as FloatPredicate, a.value, b.value));
    if (isPoison(a) || isPoison(b)) return poison(I1);
    const hasUndef = a instanceof Undef || b instanceof Undef;
    if (a.type.kind === 'float') return hasUndef ? bool(compareFloats(predicate as FloatPredicate, NaN, 0)) : undefined;
    if (hasUndef || a === b) return bool(compareInts(predicate as IntPredicate, bool(false), bool(false)));
    const differ = (isNonNullGlobal(a) && b.isZero) || (isNonNullGlobal(b) && a.isZero);
    return differ && (predicate === 'eq' || predicate === 'ne') ? bool(predicate === 'ne') : undefined;
  });
}

function floatToInt({ value }: ConstantFloat, type: Type, isSigned: boolean): Constant {
  if (!Number.isFinite(value)) return poison(type);
  const whole = BigInt(Math.trunc(value));
  const [least, most] = isSigned ? [-signBit(type.bits), signBit(type.bits) - 1n] : [0n, lowBits(type.bits)];
  return whole < least || whole > most ? poison(type) : int(type, whole);
}

function foldNumberCast(opcode: CastOpcode, value: Constant, type: Type): Folded {
  if (isPoison(value)) return poison(type);
  if (value instanceof Undef) return opcode === 'trunc' ? undef(type) : zero(type);
  if (type.kind === 'float' && type.bits > 64) return undefined;
  if (isInt(value)) {
    const number = opcode === 'sext' || opcode === 'sitofp' ? value.signed : value.value;
    return type.kind === 'int' ? int(type, number) : roundToFloat(type as FloatType, number);
  }
  if (!isNumber(value)) return undefined;
  return type.kind === 'float' ? float(type, value.value) : floatToInt(value, type, opcode === 'fptosi');
}

/** A cast of an address stays a constant expression. Null may be another number in another address space. */
function foldPointerCast(opcode: CastOpcode, value: Constant, type: Type): Constant {
  if (value.isZero && opcode !== 'addrspacecast') return zero(type);
  const isRecast = opcode === 'bitcast' && value instanceof ConstantExpr && value.opcode === 'bitcast';
  return constantExpr(opcode, type, isRecast ? value.operands : [value]);
}

export function foldCast(opcode: CastOpcode, value: Constant, type: Type, layout: DataLayout): Folded {
  if (value.type === type) return value;
  const hasPointer = type.scalar.kind === 'pointer' || value.type.scalar.kind === 'pointer';
  if (!hasPointer && opcode !== 'bitcast')
    return lanewise(type, [value], (lane) => foldNumberCast(opcode, lane, type.scalar));
  if (isPoison(value)) return poison(type);
  if (value instanceof Undef) return opcode === 'bitcast' || opcode === 'addrspacecast' ? undef(type) : zero(type);
  return hasPointer ? foldPointerCast(opcode, value, type) : foldBitcast(value, type, layout);
}

function foldSelect(condition: Constant, ifTrue: Constant, ifFalse: Constant): Folded {
  if (isPoison(condition)) return poison(ifTrue.type);
  if (condition instanceof Undef || condition.isZero || ifTrue === ifFalse) return ifFalse;
  if (isInt(condition)) return ifTrue;
  return condition.type.kind === 'vector' ? lanewise(ifTrue.type, [condition, ifTrue, ifFalse], foldSelect) : undefined;
}

function foldFreeze(value: Constant | undefined): Folded {
  if (!value || value instanceof ConstantExpr || value.type.kind === 'target') return undefined;
  if (value instanceof Undef) return zero(value.type);
  if (value instanceof GlobalValue || !memberCount(value.type) || value.isZero) return value;
  return fromMembers(value.type, (index) => foldFreeze(value.member(index)));
}

function insertMember(whole: Constant | undefined, value: Constant, path: readonly number[]): Folded {
  if (!whole || memberCount(whole.type) > MAX_INSERT_MEMBERS) return undefined;
  const replacement = path.length > 1 ? insertMember(whole.member(path[0]), value, path.slice(1)) : value;
  return fromMembers(whole.type, (index) => (index === path[0] ? replacement : whole.member(index)));
}

/** `access` for a known index in range, and poison for one that is not in range. */
function atLane(vector: Constant, index: Constant, type: Type, access: (lane: number) => Folded): Folded {
  const lane = numberOf(index);
  if (vector.type.kind !== 'vector' || vector.type.scalable) return undefined;
  if (lane === undefined) return index instanceof Undef ? poison(type) : undefined;
  return lane < vector.type.length ? access(lane) : poison(type);
}

function foldIntrinsicLane(name: string, type: Type, args: readonly Constant[]): Folded {
  if (args.some(isPoison)) return poison(type);
  if (name in FLOAT_INTRINSICS) return args.every(isNumber) ? FLOAT_INTRINSICS[name](...args) : undefined;
  if (!(name in INT_INTRINSICS) || !args.every(isInt)) return undefined;
  const result = INT_INTRINSICS[name](...args);
  return result === undefined ? poison(type) : int(type, result);
}

function foldReduction(name: string, vector: Constant): Folded {
  const { type } = vector;
  if (type.kind !== 'vector' || type.scalable || type.element.kind !== 'int') return undefined;
  let result = vector.member(0);
  for (let index = 1; index < type.length; index++) {
    const lane = vector.member(index);
    if (!result || !lane) return undefined;
    result =
      name in INT_INTRINSICS
        ? foldIntrinsicLane(name, type.element, [result, lane])
        : foldBinary(name as BinaryOpcode, result, lane);
  }
  return result;
}

function foldCall(call: CallInst, operands: readonly Constant[]): Folded {
  const info = calledIntrinsic(call);
  if (!info?.pure || call.hasAttribute('strictfp')) return undefined;
  const { name } = info;
  const args = operands.slice(0, call.argCount);
  if (info.lanewise) return lanewise(call.type, args, (...lanes) => foldIntrinsicLane(name, call.type.scalar, lanes));
  if (name.startsWith('expect')) return args[0];
  if (name.startsWith('vector.reduce.')) return foldReduction(name.slice('vector.reduce.'.length), args[0]);
  if (!name.endsWith('.with.overflow') || !args.every(isInt)) return undefined;
  return aggregate(call.type, foldWithOverflow(name, args[0], args[1]));
}

function evaluate(instruction: Instruction, operands: readonly Constant[], layout: DataLayout): Folded {
  const a = operands[0];
  const b = operands[1];
  const { type } = instruction;
  if (instruction.is('call')) return foldCall(instruction, operands);
  if (instruction.isBinary()) return foldBinary(instruction.opcode, a, b);
  if (instruction.isCast()) return foldCast(instruction.opcode, a, type, layout);
  if (instruction.is('icmp', 'fcmp')) return foldCompare(instruction.predicate, a, b);
  if (instruction.is('load')) return instruction.isSimple ? foldLoad(type, a, layout) : undefined;
  if (instruction.is('select')) return foldSelect(a, b, operands[2]);
  if (instruction.is('extractelement')) return atLane(a, b, type, (lane) => a.member(lane));
  if (instruction.is('insertelement')) return atLane(a, operands[2], type, (lane) => insertMember(a, b, [lane]));
  if (instruction.is('insertvalue')) return insertMember(a, b, instruction.path);
  if (instruction.is('extractvalue')) return instruction.path.reduce<Folded>((whole, index) => whole?.member(index), a);
  if (instruction.is('freeze')) return foldFreeze(a);
  if (instruction.is('fneg'))
    return lanewise(type, [a], (lane) =>
      isNumber(lane) ? negateFloat(lane) : lane instanceof Undef ? lane : undefined,
    );
  if (instruction.is('shufflevector')) {
    const length = memberCount(a.type);
    return fromMembers(type, (lane) => {
      const from = instruction.mask[lane];
      return from < 0 ? poison(type.scalar) : from < length ? a.member(from) : b.member(from - length);
    });
  }
  if (!instruction.is('getelementptr')) return undefined;
  if (operands.some(isPoison)) return poison(type);
  if (type === a.type && operands.every((index, position) => !position || index.isZero)) return a;
  return constantExpr('getelementptr', type, operands, {
    flags: instruction.flags,
    sourceType: instruction.sourceType,
  });
}

const hasSubnormal = (value: Constant): boolean =>
  isNumber(value) ? isSubnormal(value) : value.type.kind === 'vector' && value.operands.some(hasSubnormal);

/** Whether the function may treat subnormal floats as zero, as GPUs often do. */
function mayFlushSubnormals(fn: Func | undefined): boolean {
  return (
    !fn ||
    fn.attributes.fn.items.some(
      ({ name, value }) => name.startsWith('denormal-fp-math') && value !== 'ieee' && value !== 'ieee,ieee',
    )
  );
}

/** The constant that an instruction yields for these constant operands, if that is known exactly. */
export function foldInstruction(instruction: Instruction, operands: readonly Constant[], layout: DataLayout): Folded {
  const result = evaluate(instruction, operands, layout);
  if (!result) return undefined;
  const computes = instruction.info.domain === 'float' || instruction.is('call', 'fpext', 'fptrunc');
  if (!computes || instruction.opcode === 'fneg') return result;
  const mayDiffer = (hasSubnormal(result) || operands.some(hasSubnormal)) && mayFlushSubnormals(instruction.func);
  return mayDiffer ? undefined : result;
}
