/** The circular functions and their inverses, in radians and in half turns. */
import { upperProduct } from '../integer.ts';
import { type Formula, rarely, type Term } from '../term.ts';
import {
  addPairs,
  exactSum,
  factorial,
  keepNan,
  multiplyPair,
  oddSeries,
  orderedSum,
  type Pair,
  pairOf,
  PI,
  root,
  series,
} from './toolkit.ts';

/** An angle as a number of right angles, and a rest of at most half of one, in radians. */
type Reduced = [quadrant: Term, high: Term, low: Term];

/** `π * 2 ** bits`, by Machin's formula. */
function scaledPi(bits: number): bigint {
  const guard = 32n;
  const arccot = (n: bigint): bigint => {
    let sum = 0n;
    for (let term = (1n << (BigInt(bits) + guard)) / n, odd = 1n; term; term /= -n * n, odd += 2n) sum += term / odd;
    return sum;
  };
  return (16n * arccot(5n) - 4n * arccot(239n)) >> guard;
}

/** The bits of a count of right angles that the short reduction can take. */
const shortBits = (x: Term): number => (x.width > 32 ? 20 : 9);

/** Cody and Waite: subtracts π/2 in pieces whose products with the count are exact. */
function reduceShort(size: Term): Reduced {
  const bits = size.precision - shortBits(size);
  const all = scaledPi(4 * bits - 2);
  const count = size.mul(2 / Math.PI).glsl('RoundEven');
  const [first, second, third, fourth] = [1, 2, 3, 4].map((piece) =>
    count.mul(-Number(BigInt.asUintN(bits, all >> BigInt((4 - piece) * bits))) * 2 ** (1 - piece * bits)),
  );
  return [count.toInt(), ...addPairs(exactSum(size.add(first), second), [third, fourth])];
}

/** Three words of 2/π from bit `start` on, where two words of zeros come before the binary point. */
function windowOfTwoOverPi(start: Term, lastStart: number): Term[] {
  const { width } = start;
  const count = Math.floor(lastStart / width) + 4;
  const digits = (count - 2) * width;
  const all = (1n << BigInt(2 * digits + 65)) / scaledPi(digits + 64);
  let words = Array.from({ length: count }, (_, at) => start.like(all >> BigInt((count - 1 - at) * width)));
  for (let step = 2 ** Math.floor(Math.log2(count - 4)); step >= 1; step /= 2) {
    const skips = start.has(step * width);
    const known = words;
    words = known
      .slice(0, step + 3)
      .map((word, at) => (known[at + step] ? word.unless(skips, known[at + step]) : word));
  }
  const shift = start.and(width - 1);
  const back = shift.from(width - 1);
  return [0, 1, 2].map((at) => words[at].shl(shift).or(words[at + 1].ushr(1).ushr(back)));
}

/** Payne and Hanek: multiplies by just those bits of 2/π that decide the quadrant and the rest. */
function reduceLong(size: Term): Reduced {
  const { width, precision, bias } = size;
  const hidden = 1n << BigInt(precision - 1);
  const bits = size.bits();
  const significand = bits.and(hidden - 1n).or(hidden);
  const offset = 2 * width - bias - precision - 1;
  const [first, second, third] = windowOfTwoOverPi(bits.ushr(precision - 1).add(offset), 2 * bias + offset);
  const carried = upperProduct(significand, third);
  const low = significand.mul(second).add(carried);
  const carry = low.ult(carried).resize(bits.type, true);
  // The top two bits count right angles.
  const high = significand.mul(first).add(upperProduct(significand, second)).add(carry);
  const quadrant = high.add(1n << BigInt(width - 3)).ushr(width - 2);
  const rest = high.sub(quadrant.shl(width - 2));
  const half = width / 2;
  const mask = (1n << BigInt(half)) - 1n;
  const [a, b, c, d] = [rest.shr(half), rest.and(mask), low.ushr(half), low.and(mask)].map((digit, at) =>
    digit.cast('sitofp', size.type).mul(2 ** (1 - half * (at + 1))),
  );
  return [quadrant, ...orderedSum(...multiplyPair(addPairs(exactSum(a, b), exactSum(c, d)), pairOf(size, PI)))];
}

function reduceRadians(x: Term): Reduced {
  const size = x.abs();
  const limit = 2 ** shortBits(x);
  return rarely(size.gt(limit), reduceShort(size.min(limit)), () => reduceLong(size)) as Reduced;
}

function reduceHalfTurns(x: Term): Reduced {
  const size = x.abs().min(2 ** x.precision);
  const turn = size.sub(size.mul(0.5).glsl('Floor').mul(2));
  const count = turn.mul(2).glsl('RoundEven');
  return [count.toInt(), ...multiplyPair(pairOf(x, PI), turn.sub(count.mul(0.5)))];
}

function sineAndCosine([high, low]: Pair): [Term, Term] {
  const square = high.mul(high);
  const tail = (first: number): Term =>
    square.mul(series(square, 0.62, (power) => (-1) ** (power + 1) / factorial(2 * power + first)));
  return [high.add(high.mul(tail(3)).add(low)), tail(2).sub(high.mul(low)).add(1)];
}

function sine([quadrant, ...rest]: Reduced, ahead = 0): Term {
  const turned = ahead ? quadrant.add(ahead) : quadrant;
  const [sin, cos] = sineAndCosine(rest);
  return sin.unless(turned.has(1), cos).negateIf(turned.has(2));
}

function tangent([quadrant, ...rest]: Reduced): Term {
  const [sin, cos] = sineAndCosine(rest);
  const isTurned = quadrant.has(1);
  return sin.unless(isTurned, cos.neg()).div(cos.unless(isTurned, sin));
}

const even = (result: Term, x: Term): Term => result.onlyIf(x.isFinite(), NaN);
const odd = (result: Term, x: Term): Term => even(result.negateIf(x.hasSign()), x);
const withPlainZero = (x: Term): Term => x.unless(x.eq(0), 0);

export const sinpi: Formula = (x) => odd(withPlainZero(sine(reduceHalfTurns(x))), x);

function tanpi(x: Term): Term {
  const reduced = reduceHalfTurns(x);
  const [quadrant, rest] = reduced;
  const exact = x.like(0).unless(quadrant.has(1), Infinity).negateIf(quadrant.has(2));
  return odd(tangent(reduced).unless(rest.eq(0), exact), x);
}

/** Adds a small angle in radians to a number of half turns. */
type Unit = (halfTurns: Term, angle: Term) => Term;

const RADIANS: Unit = (halfTurns, angle) => {
  const [pi, piRest] = pairOf(angle, PI, angle.precision - 2);
  return halfTurns.mul(pi).add(angle.add(halfTurns.mul(piRest)));
};
const HALF_TURNS: Unit = (halfTurns, angle) => halfTurns.add(angle.mul(1 / Math.PI));

/** Beyond a half, the angle is what the arc sine lacks of a right angle. */
function arcSineParts(x: Term): [isFar: Term, angle: Term] {
  const size = x.abs();
  const isFar = size.gt(0.5);
  const coefficient = (term: number): number =>
    factorial(2 * term) / (4 ** term * factorial(term) ** 2 * (2 * term + 1));
  const angle = oddSeries(size.unless(isFar, root(size.from(1).mul(0.5))), 0.5, coefficient);
  return [isFar, angle.unless(isFar, angle.mul(2)).unless(size.gt(1), NaN)];
}

function arcSine(unit: Unit, x: Term): Term {
  const [isFar, angle] = arcSineParts(x);
  return unit(x.like(0).unless(isFar, 0.5), angle.negateIf(isFar)).withSignOf(x);
}

function arcCosine(unit: Unit, x: Term): Term {
  const [isFar, angle] = arcSineParts(x);
  const isNegative = x.lt(0);
  return unit(x.like(0.5).unless(isFar, x.like(0).unless(isNegative, 1)), angle.negateIf(isFar.eq(isNegative)));
}

function arcTangent(unit: Unit, y: Term, x: Term): Term {
  const [rise, run] = [y.abs(), x.abs()];
  const [least, most] = [rise.min(run), rise.max(run)];
  // Keeps the sum below finite, and the divisor where Vulkan divides well.
  const factor = x
    .like(1)
    .unless(most.gt(2 ** 64), 2 ** -8)
    .unless(most.lt(2 ** -64), 2 ** 64);
  const [small, large] = [least.mul(factor), most.mul(factor)];
  const isDiagonal = small.mul(2).gt(large).or(least.isInf());
  const slope = small.unless(isDiagonal, small.sub(large)).div(large.unless(isDiagonal, small.add(large)));
  let angle = oddSeries(slope.unless(most.eq(0).or(most.isInf()), 0), 0.5, (term) => (-1) ** term / (2 * term + 1));
  let halfTurns = x.like(0).unless(isDiagonal, 0.25);
  for (const [mirrors, whole] of [[rise.gt(run), 0.5] as const, [x.hasSign(), 1] as const]) {
    halfTurns = halfTurns.unless(mirrors, halfTurns.from(whole));
    angle = angle.negateIf(mirrors);
  }
  return keepNan(unit(halfTurns, angle).withSignOf(y), x, y);
}

const inverses = (suffix: string, unit: Unit): Record<string, Formula> => ({
  [`asin${suffix}`]: (x) => arcSine(unit, x),
  [`acos${suffix}`]: (x) => arcCosine(unit, x),
  [`atan${suffix}`]: (x) => arcTangent(unit, x, x.like(1)),
  [`atan2${suffix}`]: (y, x) => arcTangent(unit, y, x),
});

export const TRIGONOMETRIC: Readonly<Record<string, Formula>> = {
  sin: (x) => odd(sine(reduceRadians(x)), x),
  cos: (x) => even(sine(reduceRadians(x), 1), x),
  tan: (x) => odd(tangent(reduceRadians(x)), x),
  sinpi,
  cospi: (x) => even(withPlainZero(sine(reduceHalfTurns(x), 1)), x),
  tanpi,
  ...inverses('', RADIANS),
  ...inverses('pi', HALF_TURNS),
};
