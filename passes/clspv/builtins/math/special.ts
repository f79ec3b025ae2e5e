/** The error and gamma functions. */
import { I32 } from 'passmill';
import type { Formula, Term } from '../term.ts';
import { exponential, log, longLog } from './exponential.ts';
import {
  addPairs,
  exactProduct,
  factorial,
  isOdd,
  isWhole,
  keepNan,
  multiplyPair,
  oddSeries,
  polynomial,
  root,
  series,
} from './toolkit.ts';
import { sinpi } from './trigonometric.ts';

/**
 * `erfc` of a magnitude is `2x/π e^(-x²)` times the integral of `e^(-t²) / (t² + x²)`. The midpoint rule with a term for
 * the pole at `t = ix` (Matta and Reichel, 1971) gives that to within `e^(-π²/step²)`.
 */
function complement(size: Term): Term {
  const step = size.width > 32 ? 0.5 : 0.6875;
  const x = size.min(30);
  const [square, squareRest] = exactProduct(x, x);
  const nodes = Array.from({ length: Math.ceil(Math.PI / step ** 2) }, (_, at) => ((at + 0.5) * step) ** 2);
  const terms = nodes.map((node) => square.add(node).into(((2 * step) / Math.PI) * Math.exp(-node)));
  const integral = terms.reduceRight((sum, term) => sum.add(term)).mul(x);
  const pole = exponential(x.mul((2 * Math.PI) / step))
    .add(1)
    .into(2);
  return integral.mul(exponential(square.neg(), squareRest.neg())).add(pole.onlyIf(x.lt(Math.PI / step), 0));
}

function erf(x: Term): Term {
  const size = x.abs();
  const near = oddSeries(size, 1, (term) => (-1) ** term / (factorial(term) * (2 * term + 1)));
  return keepNan(
    complement(size)
      .from(1)
      .unless(size.lt(1), near.mul(2 / Math.sqrt(Math.PI)))
      .withSignOf(x),
    x,
  );
}

function erfc(x: Term): Term {
  const tail = complement(x.abs());
  return keepNan(tail.unless(x.lt(0), tail.from(2)), x);
}

const EULER_GAMMA = 0.5772156649015329;

/** `ζ(s) - 1`, by the Euler-Maclaurin formula. */
function zetaTail(s: number): number {
  const end = 200;
  let sum = end ** -s * (end / (s - 1) + 1 / 2 + s / (12 * end) - (s * (s + 1) * (s + 2)) / (720 * end ** 3));
  for (let n = end - 1; n > 1; n--) sum += n ** -s;
  return sum;
}

/** Stirling's series takes over from here. */
const FAR = 10.5;
/** `B₂ₖ / (2k (2k - 1))`, of the Bernoulli numbers. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];

function stirling(size: Term): Term {
  const inverse = size.into(1);
  return polynomial(inverse.mul(inverse), STIRLING.slice(0, size.width > 32 ? undefined : 3)).mul(inverse);
}

/** Below `FAR`, `Γ(size)` is `e ** logarithm` times the product, or over it if `divides`. */
function nearGamma(size: Term): { logarithm: Term; product: Term; divides: Term } {
  const whole = size.glsl('RoundEven');
  const offset = size.sub(whole);
  // The Taylor series of log Γ about 2.
  const coefficient = (power: number): number =>
    power ? ((-1) ** (power + 1) * zetaTail(power + 1)) / (power + 1) : 1 - EULER_GAMMA;
  let product = size.like(1);
  for (let down = 1; down + 2 < FAR; down++) product = product.unless(whole.ge(down + 2), product.mul(size.sub(down)));
  const divides = whole.lt(2);
  return {
    logarithm: offset.mul(series(offset, 0.5, coefficient)),
    product: product.unless(divides, size.unless(whole.eq(0), size.mul(size.add(1)))),
    divides,
  };
}

const isPole = (x: Term): Term => x.lt(0).and(isWhole(x));

function tgamma(x: Term): Term {
  const size = x.abs().min(200);
  const { logarithm, product, divides } = nearGamma(size);
  const core = exponential(logarithm);
  const near = core.mul(product).unless(divides, core.div(product));

  // In two factors, since the reciprocal may be finite where the whole is not.
  const power = multiplyPair(addPairs(longLog(size), [x.like(-1), x.like(0)]), size);
  const [high, low] = addPairs(power, [stirling(size), x.like(0)]);
  const half = exponential(high.mul(0.5), low.mul(0.5));
  const isFar = size.ge(FAR);
  const [first, second] = [near.unless(isFar, half.mul(root(size.into(2 * Math.PI)))), half.onlyIf(isFar, 1)];

  const reflected = first.mul(size).mul(sinpi(x)).into(Math.PI).div(second);
  const result = first.mul(second).unless(x.lt(0), reflected);
  return keepNan(result.unless(size.lt(2 ** -(x.precision + 2)), x.into(1)).unless(isPole(x), NaN), x);
}

function lgamma(x: Term): Term {
  const size = x.abs();
  const { logarithm, product, divides } = nearGamma(size);
  const near = logarithm.add(log(product).negateIf(divides));
  const logSize = log(size);
  const far = size.mul(logSize.sub(1)).add(
    logSize
      .from(Math.log(2 * Math.PI))
      .mul(0.5)
      .add(stirling(size)),
  );
  const positive = near.unless(size.ge(FAR), far);
  const reflected = log(
    sinpi(x)
      .abs()
      .mul(1 / Math.PI),
  )
    .add(logSize.add(positive))
    .neg();
  return keepNan(positive.unless(x.lt(0), reflected).unless(isPole(x).or(x.isInf()), Infinity), x);
}

function gammaSign(x: Term): Term {
  const sign = x.like(1).unless(x.lt(0).and(isOdd(x.glsl('Floor'))), -1);
  return sign.unless(isPole(x).or(x.eq(0)), 0).cast('fptosi', I32);
}

export const SPECIAL: Readonly<Record<string, Formula>> = { erf, erfc, tgamma, lgamma, 'lgamma.sign': gammaSign };
