/** The integer builtins, with those of cl_khr_extended_bit_ops. */
import { bool, intType, structType } from 'passmill';
import type { IntegerBuiltins } from './rewrite.ts';
import type { Formula, Term } from './term.ts';

/** The upper half of a product, from plain multiplications. */
export function upperProduct(x: Term, y: Term, isUnsigned = true): Term {
  const { width } = x;
  if (width < 32) {
    const [left, right] = [x, y].map((factor) => factor.resize(intType(2 * width), isUnsigned));
    return right.mul(left).ushr(width).resize(x.type);
  }
  if (!isUnsigned)
    return upperProduct(x, y)
      .sub(x.shr(width - 1).and(y))
      .sub(y.shr(width - 1).and(x));
  const half = width / 2;
  const split = (whole: Term): Term[] => [whole.ushr(half), whole.and((1n << BigInt(half)) - 1n)];
  const [[xHigh, xLow], [yHigh, yLow]] = [split(x), split(y)];
  const [carry, middle] = split(xHigh.mul(yLow).add(xLow.mul(yLow).ushr(half)));
  return xHigh.mul(yHigh).add(carry).add(xLow.mul(yHigh).add(middle).ushr(half));
}

function extendedUpper(x: Term, y: Term, isUnsigned = true): Term {
  const product = x.spirv(isUnsigned ? 'UMulExtended' : 'SMulExtended', structType([x.type, x.type]), y);
  return x.wrap(x.b.extractValue(product.value, 1));
}

/** An LLVM intrinsic, with the flag that says that no input gives poison. */
const total =
  (name: string): Formula =>
  (x) =>
    x.llvm(name, x.wrap(bool(false)));

function rotate(x: Term, count: Term): Term {
  const up = count.and(x.width - 1);
  const down = up.from(x.width).and(x.width - 1);
  const high = x.shl(up);
  return x.ushr(down).or(high);
}

function upsample(high: Term, low: Term): Term {
  const wide = intType(2 * high.width);
  return high.resize(wide, true).shl(high.width).or(low.resize(wide, true));
}

/** Those that are plain IR, which the optimizer understands. */
export const plainIntegerBuiltins: IntegerBuiltins = (isUnsigned) => {
  const intrinsic =
    (name: string): Formula =>
    (x, y) =>
      x.llvm((isUnsigned ? 'u' : 's') + name, y);
  const halve = (x: Term): Term => (isUnsigned ? x.ushr(1) : x.shr(1));
  return {
    abs: isUnsigned ? (x) => x : total('abs'),
    min: intrinsic('min'),
    max: intrinsic('max'),
    add_sat: intrinsic('add.sat'),
    sub_sat: intrinsic('sub.sat'),
    hadd: (x, y) => x.and(y).add(halve(x.xor(y))),
    rhadd: (x, y) => x.or(y).sub(halve(x.xor(y))),
    clz: total('ctlz'),
    ctz: total('cttz'),
    popcount: (x) => x.llvm('ctpop'),
    bit_reverse: (x) => x.llvm('bitreverse'),
    mul24: (x, y) => x.mul(y),
    mad24: (x, y, z) => x.mul(y).add(z),
    rotate,
    upsample,
  };
};

function saturatingMad(upper: Term, x: Term, y: Term, z: Term, isUnsigned: boolean): Term {
  const sign = x.width - 1;
  const low = x.mul(y).add(z);
  const high = upper.add(low.ult(z).resize(x.type, true));
  if (isUnsigned) return low.onlyIf(high.eq(0), -1);
  const signed = high.add(z.shr(sign));
  return low.onlyIf(signed.eq(low.shr(sign)), signed.shr(sign).xor((1n << BigInt(sign)) - 1n));
}

/** Vulkan's bit field instructions take 32-bit integers only. */
const extractField =
  (isUnsigned: boolean): Formula =>
  (x, ...field) => {
    const [offset, count] = field.map((number) => number.resize(x.type, true));
    const [raised, spare] = [x.shl(offset.add(count).from(x.width)), count.from(x.width)];
    return (isUnsigned ? raised.ushr(spare) : raised.shr(spare)).unless(count.eq(0), 0);
  };

function insertField(base: Term, inserted: Term, ...field: Term[]): Term {
  const [offset, count] = field.map((number) => number.resize(base.type, true));
  const mask = base.like(-1).ushr(count.from(base.width)).shl(offset);
  return base.and(mask.not()).or(inserted.shl(offset).and(mask)).unless(count.eq(0), base);
}

/** Those that are best left whole until the optimizer is done. */
export function otherIntegerBuiltins(
  isUnsigned: boolean,
  avoidsWideProducts: boolean,
): Readonly<Record<string, Formula>> {
  const upper: Formula = (x, y) => (avoidsWideProducts ? upperProduct : extendedUpper)(x, y, isUnsigned);
  return {
    abs_diff: (x, y) => {
      const [down, up] = [x.sub(y), y.sub(x)];
      return down.unless(isUnsigned ? y.ugt(x) : y.gt(x), up);
    },
    clamp: (x, low, high) => x.glsl(isUnsigned ? 'UClamp' : 'SClamp', low, high),
    mul_hi: upper,
    mad_hi: (x, y, z) => upper(x, y).add(z),
    mad_sat: (x, y, z) => saturatingMad(upper(x, y), x, y, z, isUnsigned),
    bitfield_extract_signed: extractField(false),
    bitfield_extract_unsigned: extractField(true),
    bitfield_insert: insertField,
  };
}
