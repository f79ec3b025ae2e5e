/**
 * Images, samplers, pipes and the other opaque handles. Each has many spellings, which all stand for one
 * `target("spirv.*")` type:
 *
 *   %opencl.image2d_ro_t*   ocl_image2d_ro   %spirv.Image._void_1_0_0_0_0_0_0*   __spirv_Image__void_1_0_0_0_0_0_0
 */
import { DOUBLE, FLOAT, HALF, I32, I64, targetType, type TargetType, type Type, VOID } from 'passmill';
import { AccessQualifier, Dim } from './enums.generated.ts';

export interface ImageShape {
  readonly dim: Dim;
  readonly isDepth: boolean;
  readonly isArrayed: boolean;
  readonly isMultisampled: boolean;
  readonly access: AccessQualifier;
}

export const SAMPLER = targetType('spirv.Sampler');
export const EVENT = targetType('spirv.Event');
export const DEVICE_EVENT = targetType('spirv.DeviceEvent');
export const QUEUE = targetType('spirv.Queue');
export const RESERVE_ID = targetType('spirv.ReserveId');
export const pipeType = (access: AccessQualifier): TargetType => targetType('spirv.Pipe', [], [access]);

/** By `AccessQualifier`. */
export const ACCESS_SUFFIXES = ['ro', 'wo', 'rw'];
const SAMPLED_TYPES = new Map<string, Type>(
  Object.entries({ void: VOID, half: HALF, float: FLOAT, double: DOUBLE, int: I32, long: I64, uint: I32, ulong: I64 }),
);
/** By their names in OpenCL C, without `_t`. */
const PLAIN_HANDLES = new Map(
  Object.entries({ sampler: SAMPLER, event: EVENT, clk_event: DEVICE_EVENT, queue: QUEUE, reserve_id: RESERVE_ID }),
);
const ADDRESS_SPACES: Readonly<Record<string, number>> = {
  'spirv.Sampler': 2,
  'spirv.Event': 0,
  'spirv.DeviceEvent': 0,
  'spirv.Queue': 0,
  'spirv.ReserveId': 0,
};
const SPIRV_NAME =
  /^(?:spirv\.|__spirv_)(Image|SampledImage|Sampler|Event|DeviceEvent|Queue|ReserveId|PipeStorage|Pipe)(?:[._]_([a-z]+)?_?(\d+(?:_\d+)*))?(?:\.\d+)?$/;
const OPENCL_NAME = /^(?:opencl\.|ocl_)(\w+?)(?:_(ro|wo|rw))?(?:_t)?(?:\.\d+)?$/;

function openclHandle(name: string, access: AccessQualifier): TargetType | undefined {
  const image = /^image([123])d(_buffer)?(_array)?(_msaa)?(_depth)?$/.exec(name);
  if (image) {
    const [, dimensions, buffer, ...flags] = image;
    const [arrayed, multisampled, depth] = flags.map((flag) => Number(Boolean(flag)));
    const dim = buffer ? Dim.Buffer : Number(dimensions) - 1;
    return targetType('spirv.Image', [VOID], [dim, depth, arrayed, multisampled, 0, 0, access]);
  }
  if (name === 'pipe') return pipeType(access);
  return [...PLAIN_HANDLES].find(([plain]) => plain === name || plain.replace('_', '') === name)?.[1];
}

const handlesByName = new Map<string, TargetType>();

/** The handle that a struct's name or a mangled type's name stands for. */
export function handleNamed(name: string): TargetType | undefined {
  const handle = handlesByName.get(name) ?? parseHandle(name);
  if (handle) handlesByName.set(name, handle);
  return handle;
}

function parseHandle(name: string): TargetType | undefined {
  const opencl = OPENCL_NAME.exec(name);
  if (opencl) return openclHandle(opencl[1], Math.max(0, ACCESS_SUFFIXES.indexOf(opencl[2])));
  const [, kind, sampledName, numbers] = SPIRV_NAME.exec(name) ?? [];
  const sampled = SAMPLED_TYPES.get(sampledName);
  if (!kind || kind.endsWith('Image') !== Boolean(sampled) || (kind === 'Pipe' && !numbers)) return undefined;
  return targetType(`spirv.${kind}`, sampled ? [sampled] : [], numbers?.split('_').map(Number));
}

/** The handle that a type is, or that a typed pointer spells. */
export function handleType(type: Type): TargetType | undefined {
  if (type.kind === 'target') return type;
  const struct = type.kind === 'pointer' ? type.pointee : undefined;
  return struct?.kind === 'struct' && struct.opaque && typeof struct.name === 'string'
    ? handleNamed(struct.name)
    : undefined;
}

/** Of an image or a sampled image. */
export function imageShape({ intParams: [dim, depth, arrayed, multisampled, , , access = 0] }: TargetType): ImageShape {
  return { dim, isDepth: depth === 1, isArrayed: arrayed === 1, isMultisampled: multisampled === 1, access };
}

/** How many coordinates address a texel, the array layer aside. */
export const dimensionCount = ({ dim }: ImageShape): number =>
  dim === Dim.Dim3D ? 3 : dim === Dim.Dim1D || dim === Dim.Buffer ? 1 : 2;

export const sampledImageOf = (image: TargetType): TargetType =>
  targetType('spirv.SampledImage', image.typeParams, image.intParams);
export const imageOf = (sampled: TargetType): TargetType =>
  targetType('spirv.Image', sampled.typeParams, sampled.intParams);

/** The access qualifier of an image or a pipe. */
export function accessOf(handle: TargetType): AccessQualifier | undefined {
  if (handle.name === 'spirv.Pipe') return handle.intParams[0];
  return handle.name === 'spirv.Image' ? imageShape(handle).access : undefined;
}

/** The name in OpenCL C, without `_t` and without the access qualifier: `image2d_array`, `clk_event`. */
export function openclTypeName(handle: TargetType): string | undefined {
  if (handle.name === 'spirv.Pipe') return 'pipe';
  if (handle.name !== 'spirv.Image') return [...PLAIN_HANDLES].find(([, plain]) => plain === handle)?.[0];
  const shape = imageShape(handle);
  const traits = [
    shape.dim === Dim.Buffer && '_buffer',
    shape.isArrayed && '_array',
    shape.isMultisampled && '_msaa',
    shape.isDepth && '_depth',
  ];
  return `image${dimensionCount(shape)}d${traits.filter(Boolean).join('')}`;
}

/** The name in the mangled names of `__spirv_` functions: `__spirv_Image__void_1_0_0_0_0_0_0`. */
export function spirvTypeName({ name, typeParams, intParams }: TargetType): string {
  const params = [
    ...typeParams.map((type) => [...SAMPLED_TYPES].find(([, known]) => known === type)?.[0] ?? type),
    ...intParams,
  ];
  return `__${name.replace('.', '_')}${params.length ? `__${params.join('_')}` : ''}`;
}

/** The address space of the pointer that stands for a handle where there are no target types. */
export const handleAddressSpace = (handle: TargetType): number => ADDRESS_SPACES[handle.name] ?? 1;
