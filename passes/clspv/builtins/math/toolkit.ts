/**
 * What the accurate functions are made of. They count on rounded sums and products alone: Vulkan's `Fma` need not be
 * fused, and its quotients and roots may be a few units off. All is written once for `float` and `double`.
 */
import { type Operand, Term } from '../term.ts';

/** A number of twice the precision, as a sum whose second part is tiny beside the first. */
export type Pair = readonly [high: Term, low: Term];
/** A constant as the nearest double and what that lacks. */
export type Exact = readonly [number, number];

export const PI: Exact = [Math.PI, 1.2246467991473532e-16];
export const LN2: Exact = [Math.LN2, 2.3190468138462996e-17];
export const LN10: Exact = [Math.LN10, -2.1707562233822494e-16];

/** A constant whose high part has so few bits that its product with a small whole number is exact. */
export function pairOf(like: Term, [value, rest]: Exact, bits = like.precision): Pair {
  const unit = 2 ** (Math.floor(Math.log2(Math.abs(value))) + 1 - bits);
  const high = Math.round(value / unit) * unit;
  return [like.like(high), like.like(value - high + rest)];
}

/** Knuth's sum without error. */
export function exactSum(x: Term, other: Operand): Pair {
  const sum = x.add(other);
  const taken = sum.sub(x);
  return [sum, x.sub(sum.sub(taken)).add(taken.from(other))];
}

/** The same, where `large` is zero or at least as large as `small`. */
export function orderedSum(large: Term, small: Term): Pair {
  const sum = large.add(small);
  return [sum, small.sub(sum.sub(large))];
}

function halves(x: Term): Pair {
  const unit = 1n << BigInt(Math.ceil(x.precision / 2));
  const rounded = x.bits().add(unit / 2n);
  const high = rounded.and(-unit).cast('bitcast', x.type);
  return [high, x.sub(high)];
}

/** Dekker's product without error. */
export function exactProduct(x: Term, y: Term): Pair {
  const [[xHigh, xLow], [yHigh, yLow]] = [halves(x), halves(y)];
  const product = x.mul(y);
  return [product, xHigh.mul(yHigh).sub(product).add(xHigh.mul(yLow)).add(xLow.mul(yHigh)).add(xLow.mul(yLow))];
}

export function addPairs(x: Pair, y: Pair): Pair {
  const [sum, error] = exactSum(x[0], y[0]);
  return orderedSum(sum, error.add(x[1].add(y[1])));
}

export function multiplyPair([high, low]: Pair, factor: Pair | Term): Pair {
  const leading = factor instanceof Term ? factor : factor[0];
  const [product, error] = exactProduct(high, leading);
  const rest = error.add(low.mul(leading));
  return [product, factor instanceof Term ? rest : rest.add(high.mul(factor[1]))];
}

export function divideByPair(high: Term, divisor: Pair, low?: Term): Pair {
  const quotient = high.div(divisor[0]);
  const [product, error] = multiplyPair(divisor, quotient);
  const rest = high.sub(product).sub(error);
  return [quotient, (low ? rest.add(low) : rest).div(divisor[0])];
}

export function polynomial(x: Term, coefficients: readonly number[]): Term {
  const start = x.like(coefficients.at(-1)!);
  return coefficients.slice(0, -1).reduceRight((sum, coefficient) => sum.glsl('Fma', x, coefficient), start);
}

/** A power series for `|x| <= radius`, up to the first term that is lost beside a sum as large as `size`. */
export function series(x: Term, radius: number, coefficient: (power: number) => number, size = 1): Term {
  const coefficients: number[] = [];
  for (let power = 0; Math.abs(coefficient(power)) * radius ** power > size * 2 ** -(x.precision + 2); power++)
    coefficients.push(coefficient(power));
  return polynomial(x, coefficients);
}

export const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** `x + x³ (c₁ + c₂ x² + ...)` */
export function oddSeries(x: Term, radius: number, coefficient: (term: number) => number): Term {
  const square = x.mul(x);
  const rest = series(square, radius ** 2, (power) => coefficient(power + 1), radius ** -2);
  return x.add(x.mul(square).mul(rest));
}

export const smallestNormal = (x: Term): number => 2 ** (1 - x.bias);

/** For the exponent of a normal number, as an integer of the float's width. */
export const powerOfTwo = (like: Term, exponent: Term): Term =>
  exponent
    .add(like.bias)
    .shl(like.precision - 1)
    .cast('bitcast', like.type);

/** `x * 2 ** exponent` for an `x` near 1, rounded once. The exponent may be nearly twice that of a normal number. */
export function scale(x: Term, exponent: Term): Term {
  const half = exponent.shr(1);
  return x.mul(powerOfTwo(x, half)).mul(powerOfTwo(x, exponent.sub(half)));
}

/** A magnitude that is finite and not zero, as `fraction * 2 ** exponent` with `lowest <= fraction < 2 * lowest`. */
export function decompose(size: Term, lowest = 1): [fraction: Term, exponent: Term] {
  const isSubnormal = size.lt(smallestNormal(size));
  const bits = size.unless(isSubnormal, size.mul(2 ** size.precision)).bits();
  const exponent = bits.sub(size.like(lowest).bits()).shr(size.precision - 1);
  const fraction = bits.sub(exponent.shl(size.precision - 1)).cast('bitcast', size.type);
  return [fraction, exponent.unless(isSubnormal, exponent.sub(size.precision))];
}

/** The square root of zero or of a number far from the ends of the range, with a step of Newton's method. */
export function root(x: Term): Term {
  const guess = x.glsl('Sqrt');
  const square = x.width > 32 ? exactProduct(guess, guess) : [guess.mul(guess)];
  const residue = square.reduce((rest, part) => rest.sub(part), x);
  return guess.add(residue.div(guess.add(guess))).unless(x.eq(0), x);
}

/** Some drivers truncate a double as they would a float, but all take its floor well. */
export const truncate = (x: Term): Term => (x.width > 32 ? x.abs().glsl('Floor').withSignOf(x) : x.glsl('Trunc'));

/** The nearest whole number. Some drivers take the ties of a double toward zero. */
export function roundToEven(x: Term): Term {
  if (x.width <= 32) return x.llvm('roundeven');
  const below = x.llvm('floor');
  const part = x.sub(below);
  const isOddBelow = below.mul(0.5).llvm('floor').mul(2).ne(below);
  return below.unless(part.gt(0.5).or(part.eq(0.5).and(isOddBelow)), below.add(1)).withSignOf(x);
}

export const isWhole = (x: Term): Term => x.glsl('Floor').eq(x);
export const isOdd = (x: Term): Term => isWhole(x).and(isWhole(x.mul(0.5)).not());
/** Zero, infinite or NaN. */
export const isSpecial = (x: Term): Term => x.eq(0).or(x.isFinite().not());
export const keepNan = (result: Term, ...args: Term[]): Term =>
  args.reduce((kept, arg) => kept.unless(arg.isNan(), arg), result);
