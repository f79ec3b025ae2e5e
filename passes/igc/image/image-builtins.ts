/** The builtins that read, sample and write images, and the GenISA intrinsics that they become. */
import {
  type Builder,
  type CallInst,
  FLOAT,
  float,
  I32,
  int,
  undef,
  type Value,
  vectorType,
  VOID,
  withScalar,
} from 'passmill';
import { callGenIsa } from '../services/index.ts';

const SHAPE = '(1d|1darr|2d|2darr|3d)';
export const SAMPLING_BUILTIN = new RegExp(`^__builtin_IB_OCL_${SHAPE}_sample_[ld](?:ui)?$`);

/** What one call is lowered with. The image and the sampler are emitted when they are asked for. */
export interface ImageAccess {
  readonly call: CallInst;
  readonly builder: Builder;
  readonly shape: string;
  readonly hasFullTypedReads: boolean;
  image(): Value;
  /** The feedback surface, which OpenCL does not have. */
  pairedImage(): Value;
  sampler(): Value;
}

const ZERO = int(I32, 0);
const NO_OFFSETS = [ZERO, ZERO, ZERO];
const COORDINATE_COUNTS: Readonly<Record<string, number>> = { '1d': 1, '1darr': 2, '2d': 2, '2darr': 3, '3d': 3 };

const lane = (builder: Builder, vector: Value, index: number, name: string): Value =>
  builder.extractElement(vector, int(I32, index), name);

/** X, Y and Z, of which the last may be an array layer. Those that the image lacks are zero. */
function coordinates({ builder, shape }: ImageAccess, vector: Value): [Value, Value, Value] {
  const count = COORDINATE_COUNTS[shape];
  const zero = vector.type.scalar.kind === 'float' ? float(vector.type.scalar, 0) : ZERO;
  if (count === 1) return [vector, zero, zero];
  const z = count === 3 ? lane(builder, vector, 2, 'CoordZ') : zero;
  return [lane(builder, vector, 0, 'CoordX'), lane(builder, vector, 1, 'CoordY'), z];
}

/** For X, Y and Z, the derivatives along the screen's two axes. */
function gradients({ builder, shape, call }: ImageAccess): Value[][] {
  const vectors = call.args.slice(3, 5);
  const count = Number.parseInt(shape, 10);
  const axes = [2, 1, 0].map((axis) =>
    vectors.map((vector, along) => {
      if (axis >= count) return float(FLOAT, 0);
      return count === 1 ? vector : lane(builder, vector, axis, `grad${'XY'[along]}${'XYZ'[axis]}`);
    }),
  );
  return axes.reverse();
}

function emit({ builder, call }: ImageAccess, intrinsic: string, args: readonly Value[]): Value {
  return callGenIsa(builder, intrinsic, call.type, [...args, ...NO_OFFSETS], call.name);
}

function load(access: ImageAccess): Value {
  const [, vector, lod] = access.call.args;
  const [x, y, z] = coordinates(access, vector);
  return emit(access, 'ldptr', [x, y, lod, z, access.pairedImage(), access.image()]);
}

function typedRead(access: ImageAccess): Value {
  const { builder, call } = access;
  const position = coordinates(access, call.args[1]);
  const texel = callGenIsa(
    builder,
    'typedread',
    vectorType(FLOAT, 4),
    [access.image(), ...position, call.args[2]],
    call.name,
  );
  return builder.cast('bitcast', texel, call.type);
}

function loadControl(access: ImageAccess): Value {
  return emit(access, 'ldmcsptr', [...coordinates(access, access.call.args[1]), ZERO, access.image()]);
}

function loadSample(access: ImageAccess): Value {
  const { builder, call } = access;
  const [, vector, sample, control] = call.args;
  const position = coordinates(access, vector);
  const halves = ['mcsl', 'mcsh']
    .map((name, index) => ({ name, half: lane(builder, control, index, name) }))
    .map(({ name, half }) => builder.cast('bitcast', half, I32, `i${name}`));
  return emit(access, 'ldmsptr', [sample, ...halves, ...position, ZERO, access.image()]);
}

function sampleAtLevel(access: ImageAccess): Value {
  const [, , vector, lod] = access.call.args;
  const position = coordinates(access, vector);
  return emit(access, 'sampleLptr', [
    lod,
    ...position,
    float(FLOAT, 0),
    access.pairedImage(),
    access.image(),
    access.sampler(),
  ]);
}

function sampleWithGradients(access: ImageAccess): Value {
  const position = coordinates(access, access.call.args[2]);
  const axes = gradients(access).flatMap((derivatives, axis) => [position[axis], ...derivatives]);
  const zero = float(FLOAT, 0);
  return emit(access, 'sampleDptr', [...axes, zero, zero, access.pairedImage(), access.image(), access.sampler()]);
}

function write(access: ImageAccess): Value {
  const { builder, call } = access;
  const [, vector, given, lod] = call.args;
  const image = access.image();
  const position = coordinates(access, vector);
  const color = builder.cast('bitcast', given, withScalar(given.type, FLOAT), 'floatColor');
  const channels = [...'XYZW'].map((name, index) => {
    if (color.type.kind !== 'vector') return index ? undef(FLOAT) : color;
    return index < color.type.length ? lane(builder, color, index, `Color${name}`) : undef(FLOAT);
  });
  return callGenIsa(builder, 'typedwrite', VOID, [image, ...position, lod, ...channels]);
}

/** Each pattern captures the image's shape. */
export const IMAGE_BUILTINS: readonly (readonly [RegExp, (access: ImageAccess) => Value])[] = (
  [
    [`OCL_${SHAPE}_ld(?:ui)?(?:_ro)?`, load],
    [`OCL_${SHAPE}_ld(?:ui)?_rw`, (access: ImageAccess) => (access.hasFullTypedReads ? typedRead : load)(access)],
    ['OCL_(2d|2darr)_ldmcs', loadControl],
    ['OCL_(2d|2darr)_ld2dms(?:ui)?', loadSample],
    [`OCL_${SHAPE}_sample_l(?:ui)?`, sampleAtLevel],
    [`OCL_${SHAPE}_sample_d(?:ui)?`, sampleWithGradients],
    [`write_${SHAPE}_(?:u[1-4]?i|f)`, write],
  ] as const
).map(([name, lower]) => [new RegExp(`^__builtin_IB_${name}$`), lower]);
