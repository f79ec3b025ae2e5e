/**
 * The math builtins on lavapipe, against the error bounds of OpenCL C's full profile. The reference is the C library's
 * function on doubles, so for doubles its own error of about one unit counts against us.
 * PASSMILL_MATH_POINTS sets the number of random inputs; PASSMILL_MATH_REPORT prints each function's largest error.
 */

import koffi from 'koffi';
import { floatToBits } from 'passmill/low-level';
import { bitsToFloat } from '../../core/ir/float.ts';
import { beforeAll, describe, expect, test } from 'vitest';
import { ClspvProgram } from './clspv.ts';
import { random } from './random.ts';

const POINTS = Number(process.env.PASSMILL_MATH_POINTS ?? 4096);

const FORMATS = {
  half: { array: Uint16Array, precision: 11, bias: 15 },
  float: { array: Float32Array, precision: 24, bias: 127 },
  double: { array: Float64Array, precision: 53, bias: 1023 },
};
type Format = keyof typeof FORMATS;
type Reference = (x: number, y: number, z: number, n: number, format: Format) => number;

const libm = koffi.load('libm.so.6');
function c(name: string, count = 1, type = 'double') {
  const fn = libm.func(name, type, Array<string>(count).fill(type));
  return (...args: unknown[]): number => fn(...args.slice(0, count));
}
const [pow, fma, fmaf, logb] = [c('pow', 2), c('fma', 3), c('fmaf', 3, 'float'), c('logb')];
const [remainder, copysign, ldexp] = [c('remainder', 2), c('copysign', 2), libm.func('double ldexp(double, int)')];
const [fmin, fmax, tgamma] = [c('fmin', 2), c('fmax', 2), c('tgamma')];

const isNegative = (x: number) => copysign(1, x) < 0;
const isOrdinary = (x: number) => x !== 0 && Number.isFinite(x);

function sinpi(x: number) {
  const turn = remainder(x, 2);
  return (
    Math.sin(Math.PI * (Math.abs(turn) > 0.5 ? Math.sign(turn) - turn : turn)) || (isFinite(x) ? copysign(0, x) : NaN)
  );
}
const cospi = (x: number) => Math.sin(Math.PI * (0.5 - Math.abs(remainder(x, 2))));

function rootn(x: number, n: number) {
  if (!n || (x < 0 && n % 2 === 0)) return NaN;
  // 1 / n is rounded, which a large logarithm would magnify.
  const guess = pow(Math.abs(x), 1 / n);
  const size = isOrdinary(x) ? guess + guess * (fma(-n, 1 / n, 1) / n) * Math.log(Math.abs(x)) : guess;
  return n % 2 ? copysign(isOrdinary(guess) ? size : guess, x) : size;
}

function powr(x: number, y: number) {
  const isUndefined = !(x >= 0) || (!isOrdinary(x) && y === 0) || (x === 1 && !Number.isFinite(y));
  return isUndefined ? NaN : pow(Math.abs(x), y);
}

function remquo(x: number, y: number) {
  const [size, unit] = [Math.abs(x), Math.abs(y)];
  const rest = remainder(size, unit);
  const low = size % (128 * unit);
  return (Math.round(low / unit - rest / unit) & 127) * (isNegative(x) === isNegative(y) ? 1 : -1) || 0;
}

const round = (format: Format, x: number) =>
  format === 'half' ? bitsToFloat('half', floatToBits('half', x)) : format === 'float' ? Math.fround(x) : x;

function nextafter(x: number, y: number, format: Format) {
  if (x === y || Number.isNaN(x - y)) return Number.isNaN(x) ? x : y;
  if (x === 0) return copysign(bitsToFloat(format, 1n), y);
  return bitsToFloat(format, floatToBits(format, x) + (y > x === x > 0 ? 1n : -1n));
}

/** A call, its bound in units in the last place, and its reference if that is not the C function of its name. */
type Row = [call: string, bound: number, reference?: Reference];
const unary = (names: string, bound: number): Row[] => names.split(' ').map((name) => [`${name}(x)`, bound]);
const binary = (names: string, bound: number): Row[] => names.split(' ').map((name) => [`${name}(x, y)`, bound]);

const ROWS: Row[] = [
  ...unary('ceil floor trunc rint round fabs logb', 0),
  ['log1p(x)', 2],
  ['cbrt(x)', 2, Math.cbrt],
  ...unary('exp exp2 exp10 expm1 log log2 log10 sqrt', 3),
  ...unary('sin cos asin acos sinh cosh asinh acosh', 4),
  ...unary('tan atan tanh atanh', 5),
  ...unary('erf erfc tgamma', 16),
  ...binary('fmod remainder copysign fdim', 0),
  ['hypot(x, y)', 4],
  ['atan2(x, y)', 6],
  ['pow(x, y)', 16],
  ['x / y', 2.5, (x, y) => x / y],
  ['rsqrt(x)', 2, (x) => 1 / Math.sqrt(x)],
  ['sinpi(x)', 4, sinpi],
  ['cospi(x)', 4, cospi],
  ['tanpi(x)', 6, (x) => sinpi(x) / cospi(x)],
  ['asinpi(x)', 5, (x) => Math.asin(x) / Math.PI],
  ['acospi(x)', 5, (x) => Math.acos(x) / Math.PI],
  ['atanpi(x)', 5, (x) => Math.atan(x) / Math.PI],
  ['atan2pi(x, y)', 6, (x, y) => Math.atan2(x, y) / Math.PI],
  ['powr(x, y)', 16, powr],
  ['pown(x, n)', 16, (x, _y, _z, n) => pow(x, n)],
  ['rootn(x, n)', 16, (x, _y, _z, n) => rootn(x, n)],
  ['ldexp(x, n)', 0, (x, _y, _z, n) => ldexp(x, n)],
  ['fma(x, y, z)', 0, (x, y, z, _n, format) => (format === 'float' ? fmaf : fma)(x, y, z)],
  ['nextafter(x, y)', 0, (x, y, _z, _n, format) => nextafter(x, y, format)],
  ['maxmag(x, y)', 0, (x, y) => (Math.abs(x) > Math.abs(y) ? x : Math.abs(y) > Math.abs(x) ? y : fmax(x, y))],
  ['minmag(x, y)', 0, (x, y) => (Math.abs(x) < Math.abs(y) ? x : Math.abs(y) < Math.abs(x) ? y : fmin(x, y))],
  ['ilogb(x)', 0, (x) => (x === 0 ? -(2 ** 31) : isFinite(x) ? logb(x) : 2 ** 31 - 1)],
  ['frexp(x, &n)', 0, (x) => (isOrdinary(x) ? ldexp(x, -1 - logb(x)) : x)],
  ['(frexp(x, &n), n)', 0, (x) => (isOrdinary(x) ? logb(x) + 1 : 0)],
  ['modf(x, &z)', 0, (x) => copysign(Math.abs(x) === Infinity ? 0 : x - Math.trunc(x), x)],
  [
    'fract(x, &z)',
    0,
    (x, _y, _z, _n, format) =>
      isOrdinary(x) ? Math.min(x - Math.floor(x), 1 - 2 ** -FORMATS[format].precision) : x === x ? copysign(0, x) : x,
  ],
  ['(remquo(x, y, &n), n)', 0, remquo],
  ['(sincos(x, &z), z)', 4, Math.cos],
  // OpenCL leaves this bound open. Near the zeros on the negative axis it is taken in absolute terms.
  ['lgamma(x)', 16],
  [
    '(lgamma_r(x, &n), n)',
    0,
    (x) => (x === 0 || (x < 0 && x === Math.floor(x)) ? 0 : isNegative(tgamma(x)) && x === x ? -1 : 1),
  ],
];

/** The sign of a zero from these is open. */
const ANY_ZERO = /mag|fma|\/|fract/;

const kernelFor = (format: Format, [call]: Row, index: number) => `
kernel void f${index}(global ${format}2 *out, global ${format}2 *xs, global ${format}2 *ys, global ${format}2 *zs, global int2 *ns) {
  size_t i = get_global_id(0);
  ${format}2 x = xs[i], y = ys[i], z = zs[i];
  int2 n = ns[i];
  out[i] = convert_${format}2(${call});
}`;

function inputs(format: Format) {
  const { precision, bias } = FORMATS[format];
  const sizes = [0, 0.5, 1, 1.5, 2, 3, 2 ** (1 - bias), (2 - 2 ** (1 - precision)) * 2 ** bias, Infinity];
  const edges = [NaN, ...sizes, ...sizes.map((size) => -size)];
  const below = random(1);
  const next = () => (below(2 ** 30) + below(2 ** 30) / 2 ** 30) / 2 ** 30;
  const sign = (unit: number) => (Math.floor(unit * 2 ** 20) % 2 ? -1 : 1);
  const spread = (low: number, high: number) => (unit: number) => sign(unit) * 2 ** (low + unit * (high - low));
  const shapes = [
    spread(1 - bias, bias + 1),
    spread(-3, 1),
    spread(-2, 4),
    spread(2, Math.log2(bias) + 0.3),
    spread(-precision, precision),
    (unit: number) => 1 + spread(-precision, -1)(unit),
    (unit: number) => (Math.round(2 ** (unit * 20)) * Math.PI) / 2,
    (unit: number) => Math.round(unit * 200 - 100) / 4,
  ];
  const pick = (at: number) => round(format, shapes[at % shapes.length](next()));
  const points = edges.flatMap((x, row) => edges.map((y, at) => [x, y, edges[(row + 3 * at) % edges.length], at - 9]));
  while (points.length < POINTS) {
    const at = points.length;
    const [x, y] = [pick(at), pick(at >> 3)];
    const z = at % 3 ? pick(at >> 6) : round(format, -x * y);
    points.push([x, y, z, Math.round(spread(0, at % 5 ? 6 : 30)(next()))]);
  }
  return points;
}

function errorOf(format: Format, [call, bound]: Row, found: number, wanted: number): number {
  const { precision, bias } = FORMATS[format];
  const nearest = round(format, wanted);
  if (Object.is(found, nearest) && (!bound || !isOrdinary(found))) return 0;
  // OpenCL lets subnormal floats be flushed, and Vulkan lets all be.
  if (Math.abs(wanted) < 2 ** (1 - bias) && found === 0 && (wanted !== 0 || ANY_ZERO.test(call))) return 0;
  if (wanted === 0 && found === 0) return Infinity;
  const size = call === 'lgamma(x)' ? Math.max(Math.abs(wanted), 8) : wanted;
  const unit = 2 ** (Math.max(logb(size), 1 - bias) + 1 - precision);
  const error = Math.abs(Math.min(Math.abs(found), 2 * 2 ** bias) * Math.sign(found) - wanted) / unit;
  return Number.isNaN(error) ? Infinity : error;
}

describe.each(['float', 'double', 'half'] as const)('%s', (format) => {
  const points = inputs(format).filter((point) =>
    point.every((x) => !x || Math.abs(x) >= 2 ** (1 - FORMATS[format].bias)),
  );
  points.length -= points.length % 16;
  const column = (at: number) =>
    FORMATS[format].array.from(
      points.map((point) => (format === 'half' ? Number(floatToBits('half', point[at])) : point[at])),
    );
  const operands = [column(0), column(1), column(2), Int32Array.from(points, (point) => point[3])];
  let program: ClspvProgram;

  beforeAll(async () => {
    const kernels = ROWS.map((row, index) => kernelFor(format, row, index));
    program = await ClspvProgram.compile(`#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n${kernels.join('')}`);
  }, 120_000);

  test.each(ROWS.map((row, index) => [row[0], row, index] as const))('%s', (call, row, index) => {
    const [name] = call.split('(');
    const reference: Reference = row[2] ?? c(name, call.split(',').length);
    // cl_khr_fp16 allows 2 units to most, and the square root of a double is correctly rounded.
    const bound = format === 'half' ? Math.min(row[1], 2) : format === 'double' && name === 'sqrt' ? 0 : row[1];
    const out = column(0);
    const args = [out, ...operands].map((buffer) => ({ buffer }));
    program.run({ kernel: `f${index}`, args, global: [points.length / 2], local: [8] });
    let worst = { error: 0, point: [0], found: 0, wanted: 0 };
    points.forEach((point, at) => {
      const [x, y, z, n] = point;
      const [found, wanted] = [
        format === 'half' ? bitsToFloat('half', BigInt(out[at])) : out[at],
        reference(x, y, z, n, format),
      ];
      const error = errorOf(format, row, found, wanted);
      if (error > worst.error) worst = { error, point, found, wanted };
    });
    if (process.env.PASSMILL_MATH_REPORT)
      process.stdout.write(`${format} ${call}: ${worst.error.toFixed(2)} of ${bound}\n`);
    expect(worst.error, `${worst.found} for ${worst.wanted} at ${worst.point.join(', ')}`).toBeLessThanOrEqual(bound);
  });
});
