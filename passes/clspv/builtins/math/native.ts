/** The math builtins as Vulkan's own instructions. */
import { I32, structType, withScalar } from 'passmill';
import type { Formula, Term } from '../term.ts';
import { belowOne } from './exact.ts';
import { roundToEven, truncate } from './toolkit.ts';

const instructions = (names: Readonly<Record<string, string>>): Record<string, Formula> =>
  Object.fromEntries(
    Object.entries(names).map(([name, instruction]) => [
      name,
      (x: Term, ...rest: Term[]) => x.glsl(instruction, ...rest),
    ]),
  );

const capitalized = (names: string): Record<string, Formula> =>
  instructions(Object.fromEntries(names.split(' ').map((name) => [name, name[0].toUpperCase() + name.slice(1)])));

const dot: Formula = (x, y) => (x.type.kind === 'vector' ? x.spirv('Dot', x.type.scalar, y) : x.mul(y));
const length: Formula = (x) => x.spirv('glsl_Length', x.type.scalar);
const distance: Formula = (x, y) => x.spirv('glsl_Distance', x.type.scalar, y);

function cross(x: Term, y: Term): Term {
  if (x.type.kind === 'vector' && x.type.length === 3) return x.glsl('Cross', y);
  const { b } = x;
  const [left, right] = [x, y].map(({ value }) => x.wrap(b.shuffle(value, undefined, [0, 1, 2])));
  return x.wrap(b.shuffle(left.glsl('Cross', right).value, left.like(0).value, [0, 1, 2, 3]));
}

/** GLSL's `Round` may take a half either way. */
function round(x: Term): Term {
  const size = x.abs();
  const [up, down] = [size.glsl('Ceil'), size.glsl('Floor')];
  return down.unless(size.glsl('Fract').ge(0.5), up).withSignOf(x);
}

/** Those that are as precise as OpenCL asks. */
export const DIRECT: Readonly<Record<string, Formula>> = {
  ...capitalized('ceil floor step'),
  ...instructions({ fabs: 'FAbs', fmin: 'NMin', fmax: 'NMax', min: 'FMin', max: 'FMax' }),
  ...instructions({ clamp: 'NClamp', mix: 'FMix', smoothstep: 'SmoothStep', sign: 'FSign' }),
  degrees: (x) => (x.width > 32 ? x.mul(180 / Math.PI) : x.glsl('Degrees')),
  radians: (x) => (x.width > 32 ? x.mul(Math.PI / 180) : x.glsl('Radians')),
  trunc: truncate,
  rint: (x) => (x.width > 32 ? roundToEven(x) : x.glsl('RoundEven')),
  round,
  copysign: (x, y) => x.withSignOf(y),

  dot,
  cross,
  fast_length: length,
  fast_distance: distance,
  fast_normalize: (x) => x.glsl('Normalize').onlyIf(x.ne(0).any().spread(x.type), x),
};

const inHalfTurns =
  (instruction: string): Formula =>
  (x, ...rest) =>
    x.like(1 / Math.PI).mul(x.glsl(instruction, ...rest));

/** Those that Vulkan has for `half` and `float` only. */
export const NARROW: Readonly<Record<string, Formula>> = {
  ...capitalized('sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 log log2 pow'),
  powr: (x, y) => x.glsl('Pow', y),
  exp10: (x) => x.mul(Math.LN10).glsl('Exp'),
  log10: (x) => x.glsl('Log').mul(Math.LOG10E),
  expm1: (x) => x.glsl('Exp').sub(1),
  log1p: (x) => x.add(1).glsl('Log'),
  sinpi: (x) => x.mul(Math.PI).glsl('Sin'),
  cospi: (x) => x.mul(Math.PI).glsl('Cos'),
  tanpi: (x) => x.mul(Math.PI).glsl('Tan'),
  asinpi: inHalfTurns('Asin'),
  acospi: inHalfTurns('Acos'),
  atanpi: inHalfTurns('Atan'),
  atan2pi: inHalfTurns('Atan2'),
};

const ofNonNegative =
  (instruction: string): Formula =>
  (x) => {
    const isReal = x.ge(0);
    return x.glsl(instruction).onlyIf(isReal, NaN);
  };

const frexpPart =
  (index: number): Formula =>
  (x) =>
    x.wrap(x.b.extractValue(x.spirv('glsl_FrexpStruct', structType([x.type, withScalar(x.type, I32)])).value, index));

export const NATIVE: Readonly<Record<string, Formula>> = {
  ...capitalized('fma ldexp normalize'),
  sqrt: ofNonNegative('Sqrt'),
  rsqrt: ofNonNegative('InverseSqrt'),
  fmod: (x, y) => x.wrap(x.b.binary('frem', x.value, y.value)),
  fract: (x) => x.glsl('Fract').min(belowOne(x)),
  frexp: frexpPart(0),
  'frexp.exponent': frexpPart(1),
  length,
  distance,
};

/** What follows `native_`. */
export const UNCHECKED: Readonly<Record<string, Formula>> = {
  ...NARROW,
  ...instructions({ sqrt: 'Sqrt', rsqrt: 'InverseSqrt' }),
  divide: (x, y) => x.div(y),
  recip: (x) => x.into(1),
};
