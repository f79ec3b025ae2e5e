/** Image reads, writes and queries, and literal samplers. */
import {
  ConstantFloat,
  errorAt,
  FLOAT,
  float,
  HALF,
  I32,
  int,
  intType,
  memberCount,
  numberOf,
  poison,
  type Type,
  type Value,
  vectorType,
} from 'passmill';
import { isSpirvCall } from '../../spirv/dialect.ts';
import { Dim, ImageOperands } from '../../spirv/enums.generated.ts';
import { dimensionCount, imageShape, sampledImageOf, SAMPLER } from '../../spirv/handles.ts';
import type { SpirvTarget } from '../../spirv/target.ts';
import { type Argument, type Family, type Rewrite, rowOf, Site, withSign } from './site.ts';

/** Queries that are one instruction, and what OpenCL's enumerators add to SPIR-V's. */
const QUERIES: Readonly<Record<string, readonly [instruction: string, offset: number]>> = {
  get_image_channel_order: ['ImageQueryOrder', 0x10b0],
  get_image_channel_data_type: ['ImageQueryFormat', 0x10d0],
  get_image_num_mip_levels: ['ImageQueryLevels', 0],
  get_image_num_samples: ['ImageQuerySamples', 0],
};
const SIZES = ['get_image_width', 'get_image_height', 'get_image_depth'];
const EXTENSIONS: Readonly<Record<string, ImageOperands>> = {
  i: ImageOperands.SignExtend,
  ui: ImageOperands.ZeroExtend,
};
/** Where the mask of image operands stands. */
const MASK_POSITIONS: Readonly<Record<string, number>> = { ImageRead: 2, ImageSampleExplicitLod: 2, ImageWrite: 3 };

const NO_LEVEL = float(FLOAT, 0);

export const SAMPLER_INITIALIZER = '__translate_sampler_initializer';

/** The addressing mode, whether coordinates are normalized, and the filter, from the bits of a `sampler_t`. */
export const samplerOperands = (bits: number): number[] => [
  (bits >> 1) & 7,
  bits & 1,
  Math.max(0, ((bits >> 4) & 3) - 1),
];
export const samplerBits = ([addressing, normalized, filter]: readonly number[]): number =>
  (addressing << 1) | normalized | ((filter + 1) << 4);

/** Before SPIR-V 1.4, nothing says whether integer texels are signed. */
const extensionMask = (suffix: string, target: SpirvTarget): number =>
  target.maxVersion >= 0x10400 ? (EXTENSIONS[suffix] ?? 0) : 0;
const imageOperands = (mask: number, operands: readonly Value[]): (Value | number)[] =>
  mask ? [mask, ...operands] : [];

/** A sample always has four components. */
function sample(site: Site, args: readonly (Value | number)[]): Value {
  const { b, type } = site;
  const texel = site.spirv(
    'ImageSampleExplicitLod',
    args,
    type.kind === 'vector' && type.length === 4 ? type : vectorType(type.scalar, 4),
  );
  if (type.kind !== 'vector') return b.extractElement(texel, 0);
  return type.length === 4 ? texel : b.shuffle(texel, undefined, [0, 1, 2, 3].slice(0, type.length));
}

const read =
  (extension: number): Rewrite =>
  (site) => {
    const { 0: image, 1: second, 2: coordinate } = site.args;
    const handle = site.handle(0);
    if (!handle) return undefined;
    if (site.handle(1) !== SAMPLER) {
      const rest = site.args.slice(2);
      const extra = imageShape(handle).isMultisampled ? ImageOperands.Sample : ImageOperands.Lod;
      return site.spirv('ImageRead', [image, second, ...imageOperands(extension | (rest.length ? extra : 0), rest)]);
    }
    const levels = site.args.slice(3);
    const sampled = site.spirv('SampledImage', [image, second], sampledImageOf(handle));
    const mask = extension | (levels.length === 2 ? ImageOperands.Grad : ImageOperands.Lod);
    return sample(site, [sampled, coordinate, mask].concat(levels.length ? levels : NO_LEVEL));
  };

const write =
  (extension: number): Rewrite =>
  (site) => {
    const [image, coordinate, ...rest] = site.args;
    const texel = rest.pop()!;
    return site.spirv('ImageWrite', [
      image,
      coordinate,
      texel,
      ...imageOperands(extension | (rest.length ? ImageOperands.Lod : 0), rest),
    ]);
  };

const querySize =
  (name: string): Rewrite =>
  (site) => {
    const { b, type, args } = site;
    const handle = site.handle(0);
    if (!handle) return undefined;
    const shape = imageShape(handle);
    const count = dimensionCount(shape) + Number(shape.isArrayed);
    const sizeType = count > 1 ? vectorType(type.scalar, count) : type.scalar;
    const hasLevels = shape.dim !== Dim.Buffer && !shape.isMultisampled;
    const size = hasLevels
      ? site.spirv('ImageQuerySizeLod', [args[0], 0], sizeType)
      : site.spirv('ImageQuerySize', args, sizeType);
    if (size.type === type) return size;
    // The fourth component of a 3D image's dimensions is 0.
    if (type.kind === 'vector') return b.shuffle(size, int(sizeType, 0), [0, 1, 2, 3].slice(0, type.length));
    return b.extractElement(size, SIZES.includes(name) ? SIZES.indexOf(name) : count - 1);
  };

const raiseSize: Rewrite = (site) => {
  const { b, type } = site;
  const handle = site.handle(0);
  // OpenCL C cannot ask for the size of another level.
  if (!handle || (site.args.length > 1 && numberOf(site.args[1]) !== 0)) return undefined;
  const shape = imageShape(handle);
  const count = dimensionCount(shape);
  const query = (name: string, result: Type): Value => site.opencl(name, [site.arg(0)], result);
  const size = count === 1 ? query(SIZES[0], I32) : query('get_image_dim', vectorType(I32, count === 3 ? 4 : 2));
  if (type.kind !== 'vector') return b.resize(size, type);
  const wide = b.resize(size, count === 1 ? type.scalar : vectorType(type.scalar, memberCount(size.type)));
  const lanes = Array.from({ length: type.length }, (_, lane) => (lane < count ? lane : -1));
  const all =
    count === 1
      ? b.insertElement(poison(type), wide, 0)
      : wide.type === type
        ? wide
        : b.shuffle(wide, undefined, lanes);
  if (!shape.isArrayed) return all;
  return b.insertElement(
    all,
    b.resize(query('get_image_array_size', intType(b.module.dataLayout.pointerBits())), type.scalar),
    count,
  );
};

function suffixFor(texel: Type, mask: number): string {
  if (texel.scalar.kind === 'float') return texel.scalar === HALF ? 'h' : 'f';
  return mask & ImageOperands.ZeroExtend ? 'ui' : 'i';
}

/** The mask and the operands that it brings, without a level of zero, which is what OpenCL means by none. */
function operandsAt(site: Site, position: number): [mask: number, extra: Value[]] {
  const mask = numberOf(site.args[position]) ?? 0;
  const extra = site.args.slice(position + 1);
  return [mask, extra.length === 1 && extra[0] instanceof ConstantFloat && extra[0].isZero ? [] : extra];
}

const raiseSample: Rewrite = (site) => {
  const [sampled, coordinate] = site.args;
  if (!isSpirvCall(sampled, 'SampledImage')) return undefined;
  const parts = new Site(sampled, Site.paramsOf(sampled.calledFunction!));
  const [mask, extra] = operandsAt(site, 2);
  const handle = parts.handle(0);
  const isScalar = handle && imageShape(handle).isDepth && site.type.kind === 'vector';
  const texel = site.opencl(
    `read_image${suffixFor(site.type, mask)}`,
    [...parts.rest(), coordinate, ...extra],
    isScalar ? site.type.scalar : site.type,
  );
  site.call.setOperand(0, poison(sampled.type));
  if (!sampled.isUsed) sampled.erase();
  return isScalar ? site.b.insertElement(poison(site.type), texel, 0) : texel;
};

const raiseRead: Rewrite = (site) => {
  const [mask, extra] = operandsAt(site, 2);
  return site.opencl(`read_image${suffixFor(site.type, mask)}`, [site.arg(0), site.args[1], ...extra]);
};

const raiseWrite: Rewrite = (site) => {
  const [mask, extra] = operandsAt(site, 3);
  const suffix = suffixFor(site.args[2].type, mask);
  const args: Argument[] = [site.arg(0), site.args[1], ...extra, withSign(site.args[2], suffix === 'ui')];
  return site.opencl(`write_image${suffix}`, args);
};

/** SPIR-V wants a sampled image made in the block that samples it, and optimizers hoist it out of loops. */
const repeatNearUsers: Rewrite = ({ call }) => {
  for (const { user, index } of call.uses)
    if (user.is('call') && user.block !== call.block) user.setOperand(index, call.clone().insertBefore(user));
  return undefined;
};

const RAISED: Readonly<Record<string, Rewrite>> = {
  ImageSampleExplicitLod: raiseSample,
  ImageRead: raiseRead,
  ImageWrite: raiseWrite,
  ImageQuerySize: raiseSize,
  ImageQuerySizeLod: raiseSize,
};

export const IMAGE: Family = {
  toSpirv(name, target) {
    const [, action, suffix] = /^(read|write)_image(f|h|i|ui)$/.exec(name) ?? [];
    if (action) return (action === 'read' ? read : write)(extensionMask(suffix, target));
    if (SIZES.includes(name) || name === 'get_image_dim' || name === 'get_image_array_size') return querySize(name);
    if (name === SAMPLER_INITIALIZER) {
      return (site) => {
        const bits = numberOf(site.args[0]);
        if (bits === undefined) throw errorAt(site.call, 'a sampler must be initialized with a constant');
        return site.spirv('ConstantSampler', samplerOperands(bits));
      };
    }
    const [instruction, offset] = rowOf(QUERIES, name) ?? [];
    if (!instruction) return undefined;
    return (site) =>
      offset ? site.b.add(site.spirv(instruction, site.args), offset) : site.spirv(instruction, site.args);
  },

  toOpencl({ entry: { name } }) {
    const [query, [, offset]] = Object.entries(QUERIES).find(([, [instruction]]) => instruction === name) ?? [
      undefined,
      [],
    ];
    if (!query) return rowOf(RAISED, name);
    return (site) => (offset ? site.b.sub(site.opencl(query, site.rest()), offset) : site.opencl(query, site.rest()));
  },

  /** The name tells the sign of the texels, and a sample may ask for fewer than four components. */
  tidy({ entry: { name }, postfixes }, target) {
    if (name === 'SampledImage') return repeatNearUsers;
    const position = rowOf(MASK_POSITIONS, name);
    if (position === undefined) return undefined;
    return (site) => {
      const isWrite = name === 'ImageWrite';
      const texel = isWrite ? site.args[2].type : site.type;
      const given = numberOf(site.args[position]) ?? 0;
      const suffix = (isWrite ? site.isUnsigned(2) : postfixes[0]?.startsWith('Ru') || site.returnsUnsigned)
        ? 'ui'
        : 'i';
      const needsSign = texel.scalar.kind === 'int' && !(given & (EXTENSIONS.i | EXTENSIONS.ui));
      const mask = needsSign ? given | extensionMask(suffix, target) : given;
      const args = [...site.args.slice(0, position), ...imageOperands(mask, site.args.slice(position + 1))];
      return name === 'ImageSampleExplicitLod' ? sample(site, args) : site.spirv(name, args);
    };
  },
};
