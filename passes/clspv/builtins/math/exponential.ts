/** Exponentials, logarithms, powers and the hyperbolic functions. */
import type { Formula, Term } from '../term.ts';
import {
  addPairs,
  decompose,
  divideByPair,
  type Exact,
  exactSum,
  factorial,
  isOdd,
  isSpecial,
  isWhole,
  keepNan,
  LN10,
  LN2,
  multiplyPair,
  oddSeries,
  orderedSum,
  type Pair,
  pairOf,
  root,
  scale,
  series,
} from './toolkit.ts';

const LOG2_E: Exact = [Math.LOG2E, 2.0355273740931033e-17];
const LOG10_E: Exact = [Math.LOG10E, 1.098319650216765e-17];
const LOG10_2: Exact = [0.3010299956639812, -2.8037281277851704e-18];
const TWO_THIRDS: Exact = [2 / 3, 2 ** -53 / 3];

/** A constant that can be multiplied by any exponent without error. */
const perExponent = (like: Term, constant: Exact): Pair => pairOf(like, constant, 2 * like.precision - like.width - 1);
/** A power of two beyond this is zero or infinite. */
const widestExponent = (x: Term): number => x.bias + x.precision + 2;
const expNearZero = (x: Term): Term => series(x, 0.35, (power) => 1 / factorial(power));

/** `e ** (high + low) * 2 ** shift` */
export function exponential(high: Term, low?: Term, shift = 0): Term {
  const limit = widestExponent(high) * Math.LN2;
  const x = high.clamp(-limit, limit);
  const count = x.mul(Math.LOG2E).glsl('RoundEven');
  const [ln2, ln2Rest] = perExponent(x, LN2);
  const excess = low ? count.mul(ln2Rest).sub(low.onlyIf(x.eq(high), 0)) : count.mul(ln2Rest);
  const reduced = x.sub(count.mul(ln2)).sub(excess);
  return keepNan(scale(expNearZero(reduced), shift ? count.toInt().add(shift) : count.toInt()), high);
}

function exp2(x: Term): Term {
  const bounded = x.clamp(-widestExponent(x), widestExponent(x));
  const count = bounded.glsl('RoundEven');
  return keepNan(scale(expNearZero(bounded.sub(count).mul(Math.LN2)), count.toInt()), x);
}

function expm1(x: Term): Term {
  const near = x.add(x.mul(x).mul(series(x, 1.1, (power) => 1 / factorial(power + 2))));
  return exponential(x)
    .sub(1)
    .unless(x.gt(-0.7).and(x.lt(1.1)), near)
    .withSignOf(x);
}

/** With `s = f / (2 + f)`, `log(1 + f)` is `2s + 2s³/3 + 2s⁵/5 + ...`. This bounds `s²` for `1 + f` within `√2` of 1. */
const LOG_RADIUS = 0.0295;
const logSeries = (square: Term, first: number, size: number): Term =>
  series(square, LOG_RADIUS, (power) => 2 / (2 * power + first), size);

/** `log(x) = exponent * log(2) + offset - correction` */
function logParts(x: Term): [exponent: Term, offset: Term, correction: Term] {
  const [fraction, exponent] = decompose(x, Math.SQRT1_2);
  const offset = fraction.sub(1);
  const s = offset.div(offset.add(2));
  const square = s.mul(s);
  const correction = s.mul(offset.sub(square.mul(logSeries(square, 3, 1 / LOG_RADIUS))));
  return [exponent.cast('sitofp', x.type), offset, correction];
}

const withLogLimits = (result: Term, x: Term): Term =>
  result.onlyIf(x.isFinite(), x).unless(x.eq(0), -Infinity).unless(x.lt(0), NaN);

/** `log(x) + tiny` */
export function log(x: Term, tiny?: Term): Term {
  const [exponent, offset, correction] = logParts(x);
  const [ln2, ln2Rest] = perExponent(x, LN2);
  const rest = exponent.mul(ln2Rest).sub(tiny ? correction.sub(tiny) : correction);
  return withLogLimits(exponent.mul(ln2).add(offset.add(rest)), x);
}

const logTo =
  (ofE: Exact, ofTwo: Exact): Formula =>
  (x) => {
    const [exponent, offset, correction] = logParts(x);
    const [[factor, factorRest], [step, stepRest]] = [pairOf(x, ofE), perExponent(x, ofTwo)];
    const rest = offset.mul(factorRest).add(exponent.mul(stepRest)).sub(correction.mul(factor));
    return withLogLimits(exponent.mul(step).add(offset.mul(factor).add(rest)), x);
  };

function log1p(x: Term): Term {
  const [sum, lost] = exactSum(x, 1);
  return log(sum, lost.div(sum)).unless(sum.eq(1), x);
}

/** The logarithm of a finite, positive number, with as many more bits as an exponent has. */
export function longLog(x: Term): Pair {
  const [fraction, exponent] = decompose(x, Math.SQRT1_2);
  const s = orderedSum(...divideByPair(fraction.sub(1), exactSum(fraction, 1)));
  const square = s[0].mul(s[0]);
  const cube = s[0].mul(square);
  const doubled: Pair = [s[0].mul(2), s[1].mul(2)];
  const fifth = cube.mul(square).mul(logSeries(square, 5, 1));
  const [third, thirdRest] =
    x.width > 32
      ? multiplyPair(multiplyPair(multiplyPair(s, s), s), pairOf(x, TWO_THIRDS))
      : [cube.mul(2 / 3), square.mul(doubled[1])];
  const count = exponent.cast('sitofp', x.type);
  const [ln2, ln2Rest] = perExponent(x, LN2);
  return addPairs([count.mul(ln2), count.mul(ln2Rest)], addPairs(doubled, [third, thirdRest.add(fifth)]));
}

/** `size ** y`, where `apply` multiplies a logarithm by `y`. Only the sign of `y` is looked at. */
function raise(size: Term, y: Term, apply: (logarithm: Pair) => Pair): Term {
  const limit = size.like(0).unless(size.lt(1).xor(y.gt(0)), Infinity);
  return exponential(...apply(longLog(size))).unless(isSpecial(size), limit);
}

function powerOf(size: Term, y: Term): Term {
  // From here on every base but 1 overflows or vanishes.
  const bounded = y.clamp(-(2 ** size.width), 2 ** size.width);
  return raise(size, y, (logarithm) => multiplyPair(logarithm, bounded));
}

function pow(x: Term, y: Term): Term {
  const signed = powerOf(x.abs(), y).negateIf(x.hasSign().and(isOdd(y)));
  const real = signed.unless(x.lt(0).and(x.isFinite()).and(isWhole(y).not()), NaN);
  return keepNan(real, x, y).unless(x.eq(1).or(y.eq(0)), 1);
}

function powr(x: Term, y: Term): Term {
  const isIndeterminate = isSpecial(x).and(y.eq(0)).or(x.eq(1).and(y.isInf()));
  return keepNan(powerOf(x.abs(), y).unless(x.lt(0).or(isIndeterminate), NaN), x, y);
}

/** A float cannot hold every `int`. */
const wholePair = (like: Term, n: Term): Pair =>
  exactSum(n.and(-256).cast('sitofp', like.type), n.and(255).cast('sitofp', like.type));

function wholePower(x: Term, n: Term, apply: (logarithm: Pair, n: Pair) => Pair): Term {
  const y = wholePair(x, n);
  const size = raise(x.abs(), y[0], (logarithm) => apply(logarithm, y));
  return keepNan(size.negateIf(x.hasSign().and(n.has(1))), x);
}

const wholeRoot = (x: Term, n: Term): Term => wholePower(x, n, ([high, low], y) => divideByPair(high, y, low));

const halfExp = (x: Term): Term => exponential(x.abs(), undefined, -1);

function sinh(x: Term): Term {
  const half = halfExp(x);
  const near = oddSeries(x, 1, (term) => 1 / factorial(2 * term + 1));
  return half.sub(half.into(0.25)).unless(x.abs().lt(1), near).withSignOf(x);
}

function cosh(x: Term): Term {
  const half = halfExp(x);
  return half.add(half.into(0.25));
}

function tanh(x: Term): Term {
  const grown = expm1(x.abs().min(20).mul(2));
  return keepNan(grown.div(grown.add(2)).withSignOf(x), x);
}

/** `log(1 + excess)`, or `log(2 * size)` where the squares in `excess` may overflow. */
function inverseHyperbolic(size: Term, excess: Term): Term {
  const isLarge = size.gt(2 ** size.precision);
  const logarithm = log1p(excess.unless(isLarge, size));
  return logarithm.unless(isLarge, logarithm.add(Math.LN2));
}

function asinh(x: Term): Term {
  const [size, square] = [x.abs(), x.mul(x)];
  return inverseHyperbolic(size, size.add(square.div(root(square.add(1)).add(1)))).withSignOf(x);
}

function acosh(x: Term): Term {
  const excess = x.sub(1);
  return inverseHyperbolic(x, excess.add(root(excess.mul(excess).add(excess.mul(2))))).onlyIf(x.ge(1), NaN);
}

function atanh(x: Term): Term {
  const size = x.abs();
  const result = log1p(size.mul(2).div(size.from(1))).mul(0.5);
  return result.unless(size.eq(1), Infinity).unless(size.gt(1), NaN).withSignOf(x);
}

export const EXPONENTIAL: Readonly<Record<string, Formula>> = {
  exp: (x) => exponential(x),
  exp2,
  exp10: (x) => exponential(...multiplyPair(pairOf(x, LN10), x)),
  expm1,
  log: (x) => log(x),
  log2: logTo(LOG2_E, [1, 0]),
  log10: logTo(LOG10_E, LOG10_2),
  log1p,
  pow,
  powr,
  pown: (x, n) => wholePower(x, n, multiplyPair).unless(n.eq(0), 1),
  rootn: (x, n) => wholeRoot(x, n).unless(n.eq(0).or(x.lt(0).and(n.has(1).not())), NaN),
  cbrt: (x) => wholeRoot(x, x.bits().like(3)),
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
};
