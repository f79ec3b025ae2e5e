/** The functions that take floats apart, and whose results are exact or nearly so. */
import { FLOAT, HALF, I32 } from 'passmill';
import { type Formula, repeatWhile, type Term } from '../term.ts';
import {
  decompose,
  exactProduct,
  exactSum,
  isSpecial,
  keepNan,
  type Pair,
  powerOfTwo,
  root,
  scale,
  truncate,
} from './toolkit.ts';

const scaleFar = (x: Term, exponent: Term): Term => scale(x, exponent.clamp(-1.5 * (x.bias + 1), 1.5 * (x.bias + 1)));

function signedParts(x: Term): [fraction: Term, exponent: Term] {
  const [fraction, exponent] = decompose(x.abs());
  return [fraction.withSignOf(x), exponent];
}

function ldexp(x: Term, n: Term): Term {
  const [fraction, exponent] = signedParts(x);
  return scaleFar(fraction, exponent.add(n.clamp(-4096, 4096).resize(exponent.type))).unless(isSpecial(x), x);
}

/** A sum that is moved to its odd neighbour if it is inexact, which makes a later rounding right. */
function roundToOdd([sum, error]: Pair): Term {
  const bits = sum.bits();
  const truncated = bits.unless(sum.hasSign().xor(error.hasSign()), bits.sub(1));
  return truncated.or(1).cast('bitcast', sum.type).unless(error.eq(0), sum);
}

/** Boldo and Melquiond's emulation (2008), on significands so that nothing overflows. */
function fma(x: Term, y: Term, z: Term): Term {
  const { precision } = x;
  const [[a, aExponent], [b, bExponent], [c, cExponent]] = [x, y, z].map(signedParts);
  const exponent = aExponent.add(bExponent);
  const gap = cExponent.sub(exponent);
  const addend = c.mul(powerOfTwo(c, gap.clamp(-2 * precision - 4, precision + 4))).unless(z.eq(0), z);
  const [product, productRest] = exactProduct(a, b);
  const [sum, sumRest] = exactSum(addend, product);
  const rest = exactSum(sumRest, productRest);
  const rounded = sum.add(roundToOdd(rest));

  // A subnormal result is rounded again, so it too must be odd if it is inexact, or else a tie is taken the wrong way.
  const spacing = powerOfTwo(c, exponent.from(2 - x.bias - precision).clamp(-3 * precision, 8));
  const steps = rounded.div(spacing);
  const missed = sum.sub(rounded).add(rest[0]).add(rest[1]);
  const isTie = steps.sub(steps.glsl('Floor')).eq(0.5).and(missed.ne(0));
  const settled = rounded.unless(isTie, rounded.add(spacing.mul(0.5).withSignOf(missed)).withSignOf(rounded));

  const keepsAddend = gap
    .gt(precision + 4)
    .and(z.ne(0))
    .or(z.isFinite().not());
  return scaleFar(settled, exponent)
    .unless(keepsAddend, z)
    .unless(isSpecial(x).or(isSpecial(y)), x.mul(y).add(z));
}

/** The product of two halves is exact in a float. */
export function fmaOfHalves(...args: Term[]): Term {
  const [x, y, z] = args.map((arg) => arg.resize(FLOAT));
  const sum = exactSum(x.mul(y), z);
  return roundToOdd(sum).onlyIf(sum[0].isFinite(), sum[0]).resize(HALF);
}

/** Long division of the magnitudes: the rest, and the low bits of the quotient. */
function divideWhole(x: Term, y: Term): [rest: Term, quotient: Term] {
  const { precision, width } = x;
  const [size, unit] = [x.abs(), y.abs()];
  const [[dividend, top], [divisor, bottom]] = [size, unit].map((value) => {
    const [fraction, exponent] = decompose(value);
    return [fraction.mul(2 ** (precision - 1)).toInt(), exponent];
  });
  const isDone = size.lt(unit).or(isSpecial(x)).or(isSpecial(y));
  const [rest, quotient] = repeatWhile(
    [dividend, dividend.like(0), top.sub(bottom).unless(isDone, 0)],
    ([left, digits, gap]) => {
      const shift = gap.min(width - precision);
      const shifted = left.shl(shift);
      const digit = shifted.div(divisor);
      return [shifted.sub(digit.mul(divisor)), digits.shl(shift).add(digit), gap.sub(shift)];
    },
    (_left, _digits, gap) => gap.gt(0),
  );
  const scaled = scale(rest.cast('sitofp', x.type).mul(2 ** (1 - precision)), bottom);
  return [scaled.unless(isDone, size), quotient.unless(isDone, 0)];
}

function divideToNearest(x: Term, y: Term): [rest: Term, quotient: Term] {
  const [rest, quotient] = divideWhole(x, y);
  const lacking = y.abs().sub(rest);
  const goesUp = rest
    .gt(lacking)
    .or(rest.eq(lacking).and(quotient.has(1)))
    .and(x.isFinite())
    .and(y.ne(0));
  return [rest.unless(goesUp, lacking.neg()), quotient.unless(goesUp, quotient.add(1))];
}

const remainderBy =
  (divide: typeof divideWhole): Formula =>
  (x, y) =>
    divide(x, y)[0]
      .negateIf(x.hasSign())
      .onlyIf(x.isFinite().and(y.abs().gt(0)), NaN);

/** Tuckerman's test: the root is nearer to the larger of two neighbours just if `x` exceeds their product. */
function nearestRoot(x: Term): Term {
  const guess = root(x);
  const [below, above] = [-1, 1].map((step) => guess.bits().add(step).cast('bitcast', x.type));
  const exceeds = (neighbour: Term): Term => {
    const [product, error] = exactProduct(guess, neighbour);
    return x.sub(product).gt(error);
  };
  return below.unless(exceeds(below), guess).unless(exceeds(above), above).unless(x.eq(0), x);
}

function sqrt(x: Term): Term {
  const isTiny = x.lt(2 ** -64);
  const lift = 2 ** (x.precision + 8);
  const result = (x.width > 32 ? nearestRoot : root)(x.mul(x.like(0.25).unless(isTiny, lift * lift))).mul(
    x.like(2).unless(isTiny, 1 / lift),
  );
  return result.onlyIf(x.isFinite(), x).unless(x.lt(0), NaN);
}

/** Vulkan's is close enough for floats, but leaves open what is not positive. */
function rsqrt(x: Term): Term {
  const result = x.width > 32 ? sqrt(x).into(1) : x.glsl('InverseSqrt');
  return result.unless(x.eq(0), x.like(Infinity).withSignOf(x)).onlyIf(x.ge(0), NaN);
}

/** Powers of two that take `largest` near 1, and back. */
function balance(largest: Term): [down: Term, up: Term] {
  const biased = largest.bits().ushr(largest.precision - 1);
  const exponent = biased.sub(largest.bias).clamp(1 - largest.bias, largest.bias - 1);
  return [powerOfTwo(largest, exponent.neg()), powerOfTwo(largest, exponent)];
}

const largestOf = (parts: readonly Term[]): Term => parts.map((part) => part.abs()).reduce((x, y) => x.max(y));
const rootOfSquares = (parts: readonly Term[]): Term =>
  root(parts.map((part) => part.mul(part)).reduce((sum, square) => sum.add(square)));

function hypot(...parts: Term[]): Term {
  const largest = largestOf(parts);
  const [down, up] = balance(largest);
  return rootOfSquares(parts.map((part) => part.mul(down)))
    .mul(up)
    .unless(largest.isInf(), Infinity);
}

function normalize(x: Term): Term {
  const largest = largestOf(x.lanes());
  const directions = x.mul(0).unless(x.isInf(), x.like(1).withSignOf(x));
  const scaled = x.mul(balance(largest)[0].spread(x.type)).unless(largest.isInf().spread(x.type), directions);
  const size = rootOfSquares(scaled.lanes());
  return scaled.div(size.unless(size.eq(0), 1).spread(x.type));
}

/** On the bits alone, which no driver flushes. */
function nextafter(x: Term, y: Term): Term {
  const sign = 1n << BigInt(x.width - 1);
  const [from, to] = [x, y].map((value) =>
    value
      .bits()
      .and(sign - 1n)
      .negateIf(value.hasSign()),
  );
  const next = from.add(from.like(1).unless(from.gt(to), -1));
  const result = next
    .abs()
    .cast('bitcast', x.type)
    .withSignOf(x.unless(from.eq(0), y));
  return keepNan(result.unless(from.eq(to), y), x, y);
}

const exponentOf = (x: Term): Term => decompose(x.abs())[1];

export const belowOne = (x: Term): number => 1 - 2 ** -x.precision;

function fract(x: Term): Term {
  const part = x.sub(x.glsl('Floor')).min(belowOne(x));
  return keepNan(part.unless(isSpecial(x), x.like(0).withSignOf(x)), x);
}

const byMagnitude =
  (prefersLarger: boolean): Formula =>
  (x, y) => {
    const [larger, smaller] = [x.abs().gt(y.abs()), x.abs().lt(y.abs())];
    return prefersLarger
      ? x.max(y).unless(larger, x).unless(smaller, y)
      : x.min(y).unless(smaller, x).unless(larger, y);
  };

/** These depend on the format of their argument, so a `half` is not widened for them. */
export const OF_ANY_WIDTH: Readonly<Record<string, Formula>> = {
  nextafter,
  fract,
  modf: (x) => x.sub(truncate(x)).unless(x.isInf(), 0).withSignOf(x),
  fdim: (x, y) => keepNan(x.sub(y).onlyIf(x.gt(y), 0), x, y),
  maxmag: byMagnitude(true),
  minmag: byMagnitude(false),
};

export const EXACT: Readonly<Record<string, Formula>> = {
  fma,
  sqrt,
  rsqrt,
  hypot,
  ldexp,
  fmod: remainderBy(divideWhole),
  remainder: remainderBy(divideToNearest),
  'remquo.quotient': (x, y) => divideToNearest(x, y)[1].resize(I32).and(127).negateIf(x.hasSign().xor(y.hasSign())),
  frexp: (x) => signedParts(x)[0].mul(0.5).unless(isSpecial(x), x),
  'frexp.exponent': (x) => exponentOf(x).add(1).resize(I32).unless(isSpecial(x), 0),
  ilogb: (x) =>
    exponentOf(x)
      .resize(I32)
      .onlyIf(x.isFinite(), 2 ** 31 - 1)
      .unless(x.eq(0), -(2 ** 31)),
  logb: (x) => exponentOf(x).cast('sitofp', x.type).onlyIf(x.isFinite(), x.abs()).unless(x.eq(0), -Infinity),
  length: (x) => hypot(...x.lanes()),
  distance: (x, y) => hypot(...x.sub(y).lanes()),
  normalize,
};
