/** LLVM's intrinsics in terms of plain instructions, core SPIR-V instructions and simpler intrinsics. */
import {
  bool,
  type Builder,
  type CallInst,
  Constant,
  float,
  type FloatType,
  type Func,
  HALF,
  I1,
  I32,
  int,
  type IntPredicate,
  intType,
  memberCount,
  numberOf,
  poison,
  structType,
  type Type,
  type Value,
  withScalar,
  zero,
} from 'passmill';
import { spirvCall } from './dialect.ts';
import { isOddInteger, storedBits } from './legal-types.ts';

/** Builds the call's result. Undefined erases a call that has none, or whose result is not needed. */
export interface Expansion {
  (b: Builder, args: Value[], call: CallInst): Value | undefined;
  /** The instruction that every call of this declaration is, with the same arguments, if there is one. */
  asInstruction?(intrinsic: Func): string | undefined;
}
export type Expansions = Readonly<Record<string, Expansion>>;

const widthOf = (value: Value): number => value.type.scalar.bits;
const signBit = (type: Type): bigint => 1n << BigInt(type.scalar.bits - 1);
const bitsType = (type: Type): Type => withScalar(type, intType(type.scalar.bits));
const wider = (type: Type, bits: number): Type => withScalar(type, intType(Math.max(32, storedBits(bits))));
const each = (names: string, expansion: Expansion): Expansions =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, expansion]));

export const pairOf = (b: Builder, type: Type, first: Value, second: Value): Value =>
  b.insertValue(b.insertValue(poison(type), first, 0), second, 1);

const pick =
  (predicate: IntPredicate): Expansion =>
  (b, [x, y]) =>
    b.select(b.icmp(predicate, x, y), x, y);

function swapBytes(b: Builder, x: Value): Value {
  const bytes = widthOf(x) / 8;
  const from = (byte: number): number => 8 * (bytes - 1 - 2 * byte);
  const shifted = Array.from({ length: bytes }, (_, byte) =>
    from(byte) > 0 ? b.shl(x, from(byte)) : b.lshr(x, -from(byte)),
  );
  const masked = shifted.map((part, byte) =>
    byte && byte < bytes - 1 ? b.and(part, int(x.type, 0xffn << BigInt(8 * (bytes - 1 - byte)))) : part,
  );
  return masked.reduce((left, right) => b.or(left, right));
}

function reverseBits(b: Builder, x: Value): Value {
  const bits = storedBits(widthOf(x));
  let value = b.resize(x, withScalar(x.type, intType(bits)));
  for (let step = 1; step < bits; step *= 2) {
    const mask = int(value.type, ((1n << BigInt(bits)) - 1n) / ((1n << BigInt(step)) + 1n));
    value = b.or(b.shl(b.and(value, mask), step), b.and(b.lshr(value, step), mask));
  }
  return bits === widthOf(x) ? value : b.resize(b.lshr(value, bits - widthOf(x)), x.type);
}

/** The funnel shift by `amount`, which is less than the width. It is wrong for 0, where one shift is by the whole width. */
export function funnel(b: Builder, isLeft: boolean, high: Value, low: Value, amount: Value): Value {
  const kept = isLeft ? b.shl(high, amount) : b.lshr(low, amount);
  const rest = b.sub(int(amount.type, widthOf(amount)), amount);
  return b.or(kept, isLeft ? b.lshr(low, rest) : b.shl(high, rest));
}

const funnelShift =
  (isLeft: boolean): Expansion =>
  (b, [high, low, count]) => {
    if (widthOf(count) === 1) return isLeft ? high : low;
    const amount = b.binary('urem', count, widthOf(count));
    return b.select(b.icmp('eq', amount, 0), isLeft ? high : low, funnel(b, isLeft, high, low, amount));
  };

/** Vulkan counts the bits of 32-bit integers only. */
function countBits(b: Builder, x: Value): Value {
  const words = Array.from({ length: Math.ceil(widthOf(x) / 32) }, (_, word) =>
    b.resize(word ? b.lshr(x, 32 * word) : x, withScalar(x.type, I32)),
  );
  return b.resize(
    words.map<Value>((word) => spirvCall(b, 'BitCount', word.type, [word])).reduce((sum, count) => b.add(sum, count)),
    x.type,
  );
}

function countLeadingZeros(b: Builder, x: Value): Value {
  let smeared = x;
  for (let step = 1; step < widthOf(x); step *= 2) smeared = b.or(smeared, b.lshr(smeared, step));
  return b.intrinsic('ctpop', x.type, [b.not(smeared)]);
}

type Checked = (b: Builder, x: Value, y: Value) => [result: Value, overflowed: Value];

/** The low and high halves of the product of two integers of 32 or 64 bits. */
type WideProduct = (b: Builder, factors: Value[], signed: boolean) => Value[];

const extendedProduct: WideProduct = (b, factors, signed) => {
  const { type } = factors[0];
  const product = spirvCall(b, signed ? 'SMulExtended' : 'UMulExtended', structType([type, type]), factors);
  return [0, 1].map((index) => b.extractValue(product, index));
};

const multiply =
  (signed: boolean, product: WideProduct): Checked =>
  (b, x, y) => {
    const extension = signed ? 'sext' : 'zext';
    const type = wider(x.type, widthOf(x));
    const [low, high] = product(
      b,
      [x, y].map((value) => b.resize(value, type, extension)),
      signed,
    );
    const result = b.resize(low, x.type);
    const spills = b.icmp('ne', high, signed ? b.binary('ashr', low, widthOf(low) - 1) : 0);
    return [result, type === x.type ? spills : b.or(spills, b.icmp('ne', b.resize(result, type, extension), low))];
  };

const withOverflow =
  (checked: Checked): Expansion =>
  (b, [x, y], { type }) =>
    pairOf(b, type, ...checked(b, x, y));

export const checkedProducts = (product: WideProduct): Expansions => ({
  'umul.with.overflow': withOverflow(multiply(false, product)),
  'smul.with.overflow': withOverflow(multiply(true, product)),
});

const CHECKED: Readonly<Record<string, Checked>> = {
  uadd: (b, x, y) => {
    const sum = b.add(x, y);
    return [sum, b.icmp('ult', sum, x)];
  },
  usub: (b, x, y) => [b.sub(x, y), b.icmp('ult', x, y)],
  sadd: (b, x, y) => {
    const sum = b.add(x, y);
    return [sum, b.icmp('slt', b.and(b.xor(sum, x), b.xor(sum, y)), 0)];
  },
  ssub: (b, x, y) => {
    const difference = b.sub(x, y);
    return [difference, b.icmp('slt', b.and(b.xor(x, y), b.xor(difference, x)), 0)];
  },
  ushl: (b, x, y) => [b.shl(x, y), b.icmp('ne', b.lshr(b.shl(x, y), y), x)],
  sshl: (b, x, y) => [b.shl(x, y), b.icmp('ne', b.binary('ashr', b.shl(x, y), y), x)],
};

const saturating =
  (name: string): Expansion =>
  (b, [x, y]) => {
    const [result, overflowed] = CHECKED[name](b, x, y);
    const limit =
      name[0] === 'u'
        ? int(x.type, name === 'usub' ? 0 : -1)
        : b.select(b.icmp('slt', x, 0), int(x.type, signBit(x.type)), int(x.type, signBit(x.type) - 1n));
    return b.select(overflowed, limit, result);
  };

const threeWay =
  (sign: 's' | 'u'): Expansion =>
  (b, [x, y], { type }) => {
    const [atMost, less] = [b.icmp(`${sign}le`, x, y), b.icmp(`${sign}lt`, x, y)];
    return b.select(atMost, b.select(less, int(type, -1), zero(type)), int(type, 1));
  };

const saturatingConversion =
  (signed: boolean): Expansion =>
  (b, [x], { type }) => {
    const limit = signBit(type) << (signed ? 0n : 1n);
    const lowest = signed ? -limit : 0n;
    const plain = b.cast(signed ? 'fptosi' : 'fptoui', x, type);
    const raised = b.select(b.fcmp('ole', x, float(x.type, Number(lowest))), int(type, lowest), plain);
    const clamped = b.select(b.fcmp('oge', x, float(x.type, Number(limit))), int(type, limit - 1n), raised);
    return b.select(b.fcmp('uno', x, x), zero(type), clamped);
  };

/** `minimum` and `maximum`: a NaN wins, and -0 is less than +0. */
const ordering =
  (isMinimum: boolean): Expansion =>
  (b, [x, y], { type }) => {
    const number = b.intrinsic(isMinimum ? 'minnum' : 'maxnum', type, [x, y]);
    const [xBits, yBits] = [x, y].map((value) => b.reinterpret(value, bitsType(type)));
    const whenEqual = b.reinterpret(b.binary(isMinimum ? 'or' : 'and', xBits, yBits), type);
    return b.select(b.fcmp('uno', x, y), float(type, NaN), b.select(b.fcmp('oeq', x, y), whenEqual, number));
  };

const FRACTION_BITS: Partial<Record<FloatType['format'], bigint>> = { half: 10n, bfloat: 7n, float: 23n, double: 52n };

/** Each class is a range of the magnitude's bits. The mask has snan, qnan, then -inf up to +inf. */
function testClass(b: Builder, x: Value, mask: number): Value {
  const bits = b.reinterpret(x, bitsType(x.type));
  const sign = signBit(bits.type);
  const smallestNormal = 1n << FRACTION_BITS[(x.type.scalar as FloatType).format]!;
  const infinity = sign - smallestNormal;
  const quiet = infinity + smallestNormal / 2n;
  const magnitudes = [
    [0n, 1n],
    [1n, smallestNormal],
    [smallestNormal, infinity],
    [infinity, infinity + 1n],
  ];
  const nans = [
    [infinity + 1n, quiet],
    [quiet, sign],
  ];
  const negated = (range: bigint[]): bigint[] => range.map((bound) => bound + sign);
  const classes = [
    ...nans.map((range) => [range, negated(range)]),
    ...magnitudes.toReversed().map((range) => [negated(range)]),
    ...magnitudes.map((range) => [range]),
  ];
  const tests = classes
    .flatMap((ranges, index) => (mask & (1 << index) ? ranges : []))
    .map(([low, high]) => b.icmp('ult', b.sub(bits, int(bits.type, low)), int(bits.type, high - low)));
  return tests.length ? tests.reduce((left, right) => b.or(left, right)) : zero(withScalar(x.type, I1));
}

type Combine = (b: Builder, x: Value, y: Value) => Value;

type LaneReader = (b: Builder, vector: Value, lane: number) => Value;

/** With a start value the order matters, and lanes are taken one by one. Otherwise they are taken in pairs. */
const reduction =
  (combine: Combine, laneOf: LaneReader): Expansion =>
  (b, args) => {
    const vector = args.at(-1)!;
    let lanes = Array.from({ length: memberCount(vector.type) }, (_, lane) => laneOf(b, vector, lane));
    if (args.length > 1) return lanes.reduce((sum, lane) => combine(b, sum, lane), args[0]);
    while (lanes.length > 1)
      lanes = lanes.flatMap((lane, at, all) =>
        at % 2 ? [] : at + 1 < all.length ? combine(b, lane, all[at + 1]) : lane,
      );
    return lanes[0];
  };

const PICKS = { smax: 'sgt', smin: 'slt', umax: 'ugt', umin: 'ult' } as const;
const FLOAT_PICKS = { fmax: 'maxnum', fmin: 'minnum', fmaximum: 'maximum', fminimum: 'minimum' };
const REDUCTIONS: [string, Combine][] = [
  ...(['add', 'mul', 'and', 'or', 'xor', 'fadd', 'fmul'] as const).map((opcode): [string, Combine] => [
    opcode,
    (b, x, y) => b.binary(opcode, x, y),
  ]),
  ...Object.entries(PICKS).map(([name, predicate]): [string, Combine] => [
    name,
    (b, x, y) => b.select(b.icmp(predicate, x, y), x, y),
  ]),
  ...Object.entries(FLOAT_PICKS).map(([name, scalar]): [string, Combine] => [
    name,
    (b, x, y) => b.intrinsic(scalar, x.type, [x, y]),
  ]),
];

export const reductions = (laneOf: LaneReader): Expansions =>
  Object.fromEntries(REDUCTIONS.map(([name, combine]) => [`vector.reduce.${name}`, reduction(combine, laneOf)]));

const rounded =
  (rounding: string): Expansion =>
  (b, [x], { type }) =>
    b.cast('fptosi', b.intrinsic(rounding, x.type, [x]), type);

/** Whether an operand or the result is an integer that no SPIR-V instruction works on. */
export const hasIrregularIntegers = (call: CallInst): boolean =>
  [call, call.operands[0]].some(({ type }) => isOddInteger(type) || type.scalar.bits === 1);

/** By name, without `llvm.` and without type suffixes. */
export const EXPANSIONS: Expansions = {
  ...each(
    `assume donothing sideeffect trap debugtrap ubsantrap fake.use prefetch pseudoprobe invariant.start invariant.end
    experimental.noalias.scope.decl instrprof var.annotation stacksave stackrestore lifetime.start lifetime.end`,
    () => undefined,
  ),
  ...each(
    'expect ssa.copy launder.invariant.group strip.invariant.group annotation ptr.annotation arithmetic.fence',
    (_, [x]) => x,
  ),
  ...Object.fromEntries(Object.entries(PICKS).map(([name, predicate]) => [name, pick(predicate)])),
  ...reductions((b, vector, lane) => b.extractElement(vector, lane)),
  ...Object.fromEntries(Object.keys(CHECKED).map((name) => [`${name}.sat`, saturating(name)])),
  ...Object.fromEntries(
    Object.entries(CHECKED).map(([name, checked]) => [`${name}.with.overflow`, withOverflow(checked)]),
  ),
  ...checkedProducts(extendedProduct),
  ...each('lround llround', rounded('round')),
  ...each('lrint llrint', rounded('rint')),
  'is.constant': (_, [x]) => bool(x instanceof Constant && !x.refersToGlobal),
  objectsize: (_, [, wantsMinimum], { type }) => int(type, numberOf(wantsMinimum) ? 0 : -1),
  abs: (b, [x]) => b.select(b.icmp('slt', x, 0), b.sub(zero(x.type), x), x),
  bswap: (b, [x]) => swapBytes(b, x),
  bitreverse: (b, [x]) => reverseBits(b, x),
  fshl: funnelShift(true),
  fshr: funnelShift(false),
  ctpop: (b, [x]) => countBits(b, x),
  ctlz: (b, [x]) => countLeadingZeros(b, x),
  cttz: (b, [x]) => b.intrinsic('ctpop', x.type, [b.and(b.not(x), b.add(x, -1))]),
  scmp: threeWay('s'),
  ucmp: threeWay('u'),
  'fptosi.sat': saturatingConversion(true),
  'fptoui.sat': saturatingConversion(false),
  'is.fpclass': (b, [x, mask]) => testClass(b, x, numberOf(mask)!),
  'vector.reverse': (b, [x]) =>
    b.shuffle(
      x,
      undefined,
      Array.from({ length: memberCount(x.type) }, (_, lane) => memberCount(x.type) - 1 - lane),
    ),
  minimum: ordering(true),
  maximum: ordering(false),
  minimumnum: (b, args, { type }) => b.intrinsic('minnum', type, args),
  maximumnum: (b, args, { type }) => b.intrinsic('maxnum', type, args),
  'convert.to.fp16': (b, [x], { type }) => b.reinterpret(b.cast('fptrunc', x, HALF), type),
  'convert.from.fp16': (b, [x], { type }) => b.cast('fpext', b.reinterpret(x, HALF), type),
  canonicalize: (b, [x]) => b.binary('fmul', x, float(x.type, 1)),
  fmuladd: (b, [x, y, z]) => b.binary('fadd', b.binary('fmul', x, y), z),
  sincos: (b, [x], { type }) => pairOf(b, type, b.intrinsic('sin', x.type, [x]), b.intrinsic('cos', x.type, [x])),
  ptrmask: (b, [pointer, mask]) => b.reinterpret(b.and(b.reinterpret(pointer, mask.type), mask), pointer.type),
};
