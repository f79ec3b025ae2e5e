/** How IGC numbers the kinds of surface and sampler, and packs them into address spaces. */
import {
  AddressSpace,
  type Builder,
  type CallInst,
  ConstantInt,
  FLOAT,
  I32,
  int,
  type Type,
  type Value,
} from 'passmill';
import { callGenIsa } from './genisa.ts';

export const BufferType = {
  constant: 0,
  uav: 1,
  resource: 2,
  slm: 3,
  bindless: 5,
  sampler: 8,
  bindlessSampler: 9,
} as const;

/** The `type` of an entry of `argAllocMDList`. */
export const ResourceType = { other: 0, uav: 1, srv: 2, sampler: 3, bindlessUav: 4, bindlessSampler: 5 } as const;

/** By `ResourceType`. */
export const BUFFER_TYPES: readonly (number | undefined)[] = [
  undefined,
  BufferType.uav,
  BufferType.resource,
  BufferType.sampler,
  BufferType.bindless,
  BufferType.bindlessSampler,
];

/** The binding-table index that stands for bindless access. */
export const BINDLESS_INDEX = 252;

const INDEX_MASK = (1 << 13) - 1;
const TYPE_SHIFT = 16;
const INDIRECT = 1 << 21;

/** Without a constant index, the space is an indirect one: its pointers carry the index. */
export function resourceSpace(bufferType: number, index?: number | Value): number {
  if (bufferType === BufferType.slm) return AddressSpace.local;
  const known = index instanceof ConstantInt ? index.number : index;
  return ((bufferType + 1) << TYPE_SHIFT) | (typeof known === 'number' ? known & INDEX_MASK : INDIRECT);
}

export const isIndirectSpace = (space: number): boolean => (space & INDIRECT) !== 0;
export const indexOfSpace = (space: number): number => space & INDEX_MASK;

/** Global or constant memory, reached by its full address. */
export const isStateless = (type: Type): boolean =>
  type.kind === 'pointer' && (type.addressSpace === AddressSpace.global || type.addressSpace === AddressSpace.constant);

/** The pointer to a surface or sampler in the binding table. */
export function bufferPointer(builder: Builder, bufferType: number, index: Value, name = ''): CallInst {
  const type = builder.module.pointerTo(FLOAT, resourceSpace(bufferType, index));
  return callGenIsa(builder, 'GetBufferPtr', type, [index, int(I32, bufferType)], name);
}

/** Where the intrinsics that read or write an image have it, and their sampler. */
export const IMAGE_OPERANDS: Readonly<Record<string, { readonly image: number; readonly sampler?: number }>> = {
  sampleptr: { image: 6, sampler: 7 },
  sampleLptr: { image: 6, sampler: 7 },
  sampleBptr: { image: 7, sampler: 8 },
  sampleCptr: { image: 7, sampler: 8 },
  sampleBCptr: { image: 7, sampler: 8 },
  sampleLCptr: { image: 7, sampler: 8 },
  sampleDptr: { image: 12, sampler: 13 },
  ldptr: { image: 5 },
  ldmsptr: { image: 7 },
  ldmcsptr: { image: 4 },
  resinfoptr: { image: 0 },
  sampleinfoptr: { image: 0 },
  readsurfaceinfoptr: { image: 0 },
  typedread: { image: 0 },
  typedwrite: { image: 0 },
};
