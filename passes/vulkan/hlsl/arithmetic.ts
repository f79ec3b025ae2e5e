/** HLSL's math, dot products and bit searches. */
import { type Builder, float, FLOAT, I1, I32, memberCount, type Value, vectorType, withScalar, zero } from 'passmill';
import { spirvCall } from '../../spirv/dialect.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import type { Expansion } from '../../spirv/expansions.ts';
import { requireCapability } from '../interface.ts';
import { glsl, resizeFloat } from '../math.ts';
import { type Intrinsics, wrongType } from './signatures.ts';

const PACKED_BYTES = 0;

const direct =
  (name: string): Expansion =>
  (b, args, { type }) =>
    spirvCall(b, name, type, args);

/** GLSL's instruction does not take doubles. */
const scaled =
  (name: string, factor: number): Expansion =>
  (b, [x]) =>
    x.type.scalar.bits < 64 ? glsl(b, name, x) : b.binary('fmul', x, float(x.type, factor));

const quantifier =
  (name: string): Expansion =>
  (b, [x]) => {
    const { scalar, kind } = x.type;
    const holds = scalar === I1 ? x : scalar.kind === 'float' ? b.fcmp('one', x, zero(x.type)) : b.icmp('ne', x, 0);
    return kind === 'vector' ? spirvCall(b, name, I1, [holds]) : holds;
  };

function sign(b: Builder, x: Value): Value {
  const type = withScalar(x.type, I32);
  if (x.type.scalar === I1) return b.resize(x, type);
  return x.type.scalar.kind === 'float'
    ? b.cast('fptosi', glsl(b, 'FSign', x), type)
    : b.resize(glsl(b, 'SSign', x), type, 'sext');
}

/** The searches work on 32 bits, and yield -1 where they find nothing. */
function findBit(b: Builder, name: 'FindUMsb' | 'FindSMsb' | 'FindILsb', x: Value): Value {
  const word = withScalar(x.type, I32);
  if (x.type.scalar.bits <= 32) return glsl(b, name, b.resize(x, word, name === 'FindSMsb' ? 'sext' : 'zext'));
  if (name === 'FindSMsb') return findBit(b, 'FindUMsb', b.xor(x, b.binary('ashr', x, 63)));
  const low = glsl(b, name, b.resize(x, word));
  const high = b.or(glsl(b, name, b.resize(b.lshr(x, 32), word)), 32);
  return glsl(b, name === 'FindUMsb' ? 'SMax' : 'UMin', low, high);
}

const sumOf = (b: Builder, terms: readonly Value[]): Value => terms.reduce((sum, term) => b.add(sum, term));

function integerDots(isNative: boolean): Intrinsics {
  const dot =
    (name: string): Expansion =>
    (b, [x, y], { type }) => {
      if (x.type.kind !== 'vector') return b.mul(x, y);
      if (isNative) {
        const isBytes = x.type.length === 4 && type.bits === 8;
        requireCapability(b.module, isBytes ? Capability.DotProductInput4x8Bit : Capability.DotProductInputAll);
        return spirvCall(b, name, type, [x, y]);
      }
      const products = b.mul(x, y);
      return sumOf(
        b,
        Array.from({ length: x.type.length }, (_, lane) => b.extractElement(products, lane)),
      );
    };
  const packed =
    (letter: string): Expansion =>
    (b, [start, x, y]) => {
      if (isNative) {
        requireCapability(b.module, Capability.DotProductInput4x8BitPacked);
        return b.add(spirvCall(b, `${letter}Dot`, I32, [x, y, PACKED_BYTES]), start);
      }
      const byteOf = (word: Value, bit: number): Value => spirvCall(b, `BitField${letter}Extract`, I32, [word, bit, 8]);
      return sumOf(b, [start, ...[0, 8, 16, 24].map((bit) => b.mul(byteOf(x, bit), byteOf(y, bit)))]);
    };
  return {
    sdot: ['eii', dot('SDot')],
    udot: ['eii', dot('UDot')],
    'dot4add.i8packed': ['wwww', packed('S')],
    'dot4add.u8packed': ['wwww', packed('U')],
  };
}

export const arithmeticIntrinsics = (hasIntegerDot: boolean): Intrinsics => ({
  ...integerDots(hasIntegerDot),
  fdot: [
    'eff',
    (b, [x, y], { type }) => (x.type === type ? b.binary('fmul', x, y) : spirvCall(b, 'Dot', type, [x, y])),
  ],
  all: ['ba', quantifier('All')],
  any: ['ba', quantifier('Any')],
  sign: ['Wa', (b, [x]) => sign(b, x)],
  isinf: ['Bf', direct('IsInf')],
  isnan: ['Bf', direct('IsNan')],
  cross: [
    'fff',
    (b, args, call) => {
      if (memberCount(call.type) !== 3) throw wrongType(call);
      return glsl(b, 'Cross', ...args);
    },
  ],
  degrees: ['ff', scaled('Degrees', 180 / Math.PI)],
  radians: ['ff', scaled('Radians', Math.PI / 180)],
  distance: ['eff', direct('glsl_Distance')],
  length: ['ef', direct('glsl_Length')],
  normalize: ['ff', direct('glsl_Normalize')],
  faceforward: ['ffff', direct('glsl_FaceForward')],
  reflect: ['fff', direct('glsl_Reflect')],
  refract: ['fffr', (b, [x, normal, eta]) => glsl(b, 'Refract', x, normal, resizeFloat(b, eta, x.type.scalar))],
  frac: ['ff', direct('glsl_Fract')],
  lerp: ['ffff', direct('glsl_FMix')],
  rsqrt: ['ff', direct('glsl_InverseSqrt')],
  smoothstep: ['ffff', direct('glsl_SmoothStep')],
  step: ['fff', direct('glsl_Step')],
  // HLSL saturates a NaN to 0, which FClamp leaves open.
  saturate: ['ff', (b, [x]) => glsl(b, 'NClamp', x, zero(x.type), float(x.type, 1))],
  nclamp: ['ffff', direct('glsl_NClamp')],
  sclamp: ['iiii', direct('glsl_SClamp')],
  uclamp: ['iiii', direct('glsl_UClamp')],
  firstbituhigh: ['Wi', (b, [x]) => findBit(b, 'FindUMsb', x)],
  firstbitshigh: ['Wi', (b, [x]) => findBit(b, 'FindSMsb', x)],
  firstbitlow: ['Wi', (b, [x]) => findBit(b, 'FindILsb', x)],
  unpackhalf2x16: [
    '2w',
    (b, [x], { type }) => resizeFloat(b, spirvCall(b, 'glsl_UnpackHalf2x16', vectorType(FLOAT, 2), [x]), type),
  ],
});
