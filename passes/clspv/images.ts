/**
 * Lowers image reads, writes and queries. A Vulkan image states the type of its texels, so each use asks for the
 * argument as an image of the type that it needs.
 *
 *   call @read_imagei(%img, %at)   ->   %ints = call target("spirv.SignedImage", i32, ...) @clspv.view(%img)
 *                                       call @__spirv_ImageFetch(%ints, %at, Lod, 0)
 */
import {
  Argument,
  Builder,
  builtinName,
  type CallInst,
  CFG,
  errorAt,
  FLOAT,
  float,
  I32,
  int,
  memberCount,
  type Module,
  type ModulePass,
  pass,
  targetType,
  type TargetType,
  type Type,
  type Value,
  vectorType,
  VOID,
  withScalar,
} from 'passmill';
import { SAMPLER_INITIALIZER } from '../opencl/builtins/images.ts';
import { rowOf } from '../opencl/builtins/site.ts';
import { baseName, replaceNamed, spirvCall } from '../spirv/dialect.ts';
import { AccessQualifier, Dim, ImageFormat, ImageOperands } from '../spirv/enums.generated.ts';
import { dimensionCount, imageShape, type ImageShape, SAMPLER } from '../spirv/handles.ts';
import { resizeFloat } from '../vulkan/math.ts';
import { request } from './requests.ts';
import { needsNormalizing, Samplers } from './samplers.ts';

const ACCESS = /^(read|write)_image(f|h|i|ui)$/;
const [SAMPLED, STORAGE] = [1, 2];

export const isImage = (type: Type): type is TargetType => type.kind === 'target' && type.name === 'spirv.Image';

/** `texels` is the end of a builtin's name. Halves are read and written as floats. */
function vulkanImage({ dim, isDepth, isArrayed, isMultisampled, access }: ImageShape, texels: string): TargetType {
  const traits = [isDepth, isArrayed, isMultisampled].map(Number);
  const usage = access === AccessQualifier.ReadOnly ? SAMPLED : STORAGE;
  const [name, scalar] = [texels === 'i' ? 'SignedImage' : 'Image', texels.endsWith('i') ? I32 : FLOAT];
  return targetType(`spirv.${name}`, [scalar], [dim, ...traits, usage, ImageFormat.Unknown]);
}

/** A call of a builtin whose first argument is an image. */
class Use {
  readonly b: Builder;
  readonly arg: Argument;
  readonly shape: ImageShape;
  readonly type: TargetType;

  constructor(
    readonly call: CallInst,
    texels: string,
  ) {
    const [arg] = call.args;
    if (!(arg instanceof Argument) || !arg.parent.isKernel)
      throw errorAt(call, 'this image cannot be traced to an argument of the kernel');
    this.b = Builder.before(call);
    this.arg = arg;
    this.shape = imageShape(arg.type as TargetType);
    this.type = vulkanImage(this.shape, texels);
  }

  get image(): Value {
    return request(this.b, 'view', this.arg, this.type);
  }

  get isSampled(): boolean {
    return this.shape.access === AccessQualifier.ReadOnly;
  }

  get hasLevels(): boolean {
    return this.isSampled && this.shape.dim !== Dim.Buffer && !this.shape.isMultisampled;
  }

  get texel(): Type {
    return vectorType(this.type.typeParams[0], 4);
  }

  /** The width, height and depth that the image has, then its number of layers. */
  size(): Value {
    const count = dimensionCount(this.shape) + Number(this.shape.isArrayed);
    const type = count > 1 ? vectorType(I32, count) : I32;
    return this.hasLevels
      ? spirvCall(this.b, 'ImageQuerySizeLod', type, [this.image, 0])
      : spirvCall(this.b, 'ImageQuerySize', type, [this.image]);
  }

  /** The size with as many lanes as `like` has. One that the image lacks is 0. */
  sizeAs(like: Type): Value {
    const { b } = this;
    const [size, type] = [this.size(), withScalar(like, I32)];
    if (size.type === type) return size;
    if (memberCount(type) > memberCount(size.type)) return spirvCall(b, 'CompositeConstruct', type, [size, 0]);
    return b.shuffle(size, undefined, [0, 1]);
  }

  extent(lane: number): Value {
    const size = this.size();
    const at = lane < 0 ? memberCount(size.type) - 1 : lane;
    return this.b.resize(size.type === I32 ? size : this.b.extractElement(size, at), this.call.type);
  }

  /** Coordinates as fractions of the size. The layer of an array stays as it is in `original`. */
  scaled(at: Value, original: Value): Value {
    const { b, shape } = this;
    const quotient = b.binary('fdiv', at, b.cast('sitofp', this.sizeAs(at.type), at.type));
    if (!shape.isArrayed) return quotient;
    const layer = dimensionCount(shape);
    return b.insertElement(quotient, b.extractElement(original, layer), layer);
  }
}

function sample(use: Use, samplers: Samplers): Value {
  const { b, call, shape, type } = use;
  const [, given, at, ...levels] = call.args;
  const exact = at.type.scalar.kind === 'int' ? b.cast('sitofp', at, withScalar(at.type, FLOAT)) : at;
  const scaled = (value: Value): Value => use.scaled(value, exact);
  const { sampler, coordinate } = samplers.resolve(b, call, shape, { sampler: given, coordinate: exact }, scaled);
  const pair = targetType(type.name.replace('Image', 'SampledImage'), type.typeParams, type.intParams);
  const sampled = spirvCall(b, 'SampledImage', pair, [use.image, sampler]);
  const mask = levels.length === 2 ? ImageOperands.Grad : ImageOperands.Lod;
  const operands = levels.length ? levels : [float(FLOAT, 0)];
  return spirvCall(b, 'ImageSampleExplicitLod', use.texel, [sampled, coordinate, mask, ...operands]);
}

function fetch(use: Use): Value {
  const [, at, extra = int(I32, 0)] = use.call.args;
  const operands = use.shape.isMultisampled
    ? [ImageOperands.Sample, extra]
    : use.hasLevels
      ? [ImageOperands.Lod, extra]
      : [];
  return spirvCall(use.b, use.isSampled ? 'ImageFetch' : 'ImageRead', use.texel, [use.image, at, ...operands]);
}

function read(use: Use, samplers: Samplers): Value {
  const { b, call } = use;
  const texel = call.args[1].type === SAMPLER ? sample(use, samplers) : fetch(use);
  // A depth is one number.
  return resizeFloat(b, call.type.kind === 'vector' ? texel : b.extractElement(texel, 0), call.type);
}

function write(use: Use): Value {
  const { b, call } = use;
  const [, at, value] = call.args;
  const texel = resizeFloat(b, value.type.kind === 'vector' ? value : b.splat(value, 4), use.texel);
  return spirvCall(b, 'ImageWrite', VOID, [use.image, at, texel]);
}

const QUERIES: Readonly<Record<string, (use: Use) => Value>> = {
  get_image_width: (use) => use.extent(0),
  get_image_height: (use) => use.extent(1),
  get_image_depth: (use) => use.extent(2),
  get_image_array_size: (use) => use.extent(-1),
  get_image_dim: (use) => use.sizeAs(use.call.type),
  get_image_channel_order: ({ b, arg }) => request(b, 'ImageArgumentInfoChannelOrder', arg),
  get_image_channel_data_type: ({ b, arg }) => request(b, 'ImageArgumentInfoChannelDataType', arg),
  get_image_num_mip_levels: (use) =>
    use.hasLevels ? spirvCall(use.b, 'ImageQueryLevels', I32, [use.image]) : int(I32, 1),
  get_image_num_samples: (use) => spirvCall(use.b, 'ImageQuerySamples', I32, [use.image]),
};

@pass({
  name: 'clspv-images',
  summary: 'Lower image reads, writes and queries, and bind literal samplers',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerImages implements ModulePass {
  runOnModule(module: Module): void {
    const builtins = module.functions.filter((fn) => fn.isDeclaration && fn.args.length && isImage(fn.args[0].type));
    const calls = builtins.flatMap((fn) => {
      const name = builtinName(fn.name);
      const [, action, texels] = ACCESS.exec(name) ?? [];
      return fn.callers.map((call) => ({ call, name, action, texels }));
    });
    const samplers = new Samplers(module);
    /** A query takes the image as the kernel reads or writes it. */
    const texelsOf = new Map<Value, string>();
    for (const { call, texels } of calls) {
      const [image, second] = call.args;
      if (texels) texelsOf.set(image, texels);
      if (second?.type === SAMPLER && needsNormalizing(imageShape(image.type as TargetType)))
        samplers.swapped.add(second);
    }
    for (const { call, name, action, texels } of calls) {
      const query = rowOf(QUERIES, name);
      if (!action && !query) continue;
      const use = new Use(call, texels ?? texelsOf.get(call.args[0]) ?? 'f');
      if (action !== 'write') replaceNamed(call, query ? query(use) : read(use, samplers));
      else if (call.argCount > 3) throw errorAt(call, 'Vulkan cannot write to a level of an image');
      else {
        write(use);
        call.erase();
      }
    }
    const makers = module.functions.filter(({ name }) =>
      [SAMPLER_INITIALIZER, '__spirv_ConstantSampler'].includes(baseName(name)),
    );
    for (const call of makers.flatMap((fn) => fn.callers)) if (!call.isUsed) call.erase();
    for (const fn of [...builtins, ...makers]) if (!fn.isUsed) fn.erase();
  }
}
