/** Constants as they lie in memory: reading one at an offset, with any type. */
import {
  aggregate,
  type Constant,
  ConstantFloat,
  ConstantInt,
  floatFromBits,
  int,
  poison,
  undef,
  Undef,
  zero,
} from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { GlobalVariable } from '../ir/globals.ts';
import { isAggregate, memberCount, memberType, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { splitOffset, underlyingObject } from '../utils/pointers.ts';
import { lowBits } from './integers.ts';

/** Larger aggregates are not built anew from the bytes of another type. */
const MAX_MEMBERS = 256;

const laneShift = (lane: number, type: Type, layout: DataLayout): bigint =>
  BigInt((layout.isBigEndian ? memberCount(type) - 1 - lane : lane) * type.scalar.bits);

/** The bits of an integer, a float or a vector of them. Undefined lanes count as zero. */
function bitsOf(constant: Constant | undefined, layout: DataLayout): bigint | undefined {
  if (constant instanceof ConstantInt) return constant.value;
  if (constant instanceof ConstantFloat) return constant.bits;
  if (constant instanceof Undef || constant?.isZero) return 0n;
  if (constant?.type.kind !== 'vector') return undefined;
  let bits = 0n;
  for (let lane = 0; lane < constant.type.length; lane++) {
    const laneBits = bitsOf(constant.member(lane), layout);
    if (laneBits === undefined) return undefined;
    bits |= laneBits << laneShift(lane, constant.type, layout);
  }
  return bits;
}

function fromBits(type: Type, bits: bigint, layout: DataLayout): Constant | undefined {
  if (type.kind === 'int') return int(type, bits);
  if (type.kind === 'float') return floatFromBits(type, bits & lowBits(type.bits));
  if (type.scalar.kind === 'pointer') return bits ? undefined : zero(type);
  if (type.kind !== 'vector' || type.scalable) return undefined;
  const lane = (_: unknown, index: number): Constant =>
    fromBits(type.element, bits >> laneShift(index, type, layout), layout)!;
  return aggregate(type, Array.from({ length: type.length }, lane));
}

/** A `bitcast` between integers, floats and vectors of them. */
export function foldBitcast(constant: Constant, type: Type, layout: DataLayout): Constant | undefined {
  const bits = bitsOf(constant, layout);
  return bits === undefined ? undefined : fromBits(type, bits, layout);
}

/** The index of the member of a struct or array in which a byte lies, or after which it is padding. */
export function memberAt(type: Type, offset: number, layout: DataLayout): number {
  if (type.kind !== 'struct') return Math.floor(offset / (layout.memberOffset(type, 1) || 1));
  const { offsets } = layout.structLayout(type);
  let [low, high] = [0, offsets.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (offsets[middle] <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The innermost member that holds all of the bytes, and their offset in it. It stops early at one of type `wanted`. */
function enclosing(
  whole: Constant,
  start: number,
  size: number,
  layout: DataLayout,
  wanted?: Type,
): [Constant, number] {
  let [constant, offset] = [whole, start];
  while (isAggregate(constant.type) && (offset || constant.type !== wanted)) {
    const index = memberAt(constant.type, offset, layout);
    const member = constant.member(index);
    const inner = offset - layout.memberOffset(constant.type, index);
    if (!member || inner + size > layout.storeSize(member.type)) break;
    [constant, offset] = [member, inner];
  }
  return [constant, offset];
}

function byteAt(whole: Constant, position: number, layout: DataLayout): bigint | undefined {
  const [constant, offset] = enclosing(whole, position, 1, layout);
  if (isAggregate(constant.type)) return 0n;
  const bits = bitsOf(constant, layout);
  const byte = layout.isBigEndian ? layout.storeSize(constant.type) - 1 - offset : offset;
  return bits === undefined ? undefined : (bits >> BigInt(8 * byte)) & 0xffn;
}

/** What a load of `type` reads at `offset` in memory that holds `whole`. Undefined if it reads past the end. */
export function readConstant(whole: Constant, offset: number, type: Type, layout: DataLayout): Constant | undefined {
  if (type.kind === 'vector' && type.scalable) return undefined;
  const size = layout.storeSize(type);
  if (offset < 0 || offset + size > layout.allocSize(whole.type)) return undefined;
  const [constant, inner] = enclosing(whole, offset, size, layout, type);
  if (constant.type === type && !inner) return constant;
  if (type.kind === 'target') return undefined;
  if (constant instanceof Undef) return constant.isPoison ? poison(type) : undef(type);
  if (constant.isZero) return zero(type);
  if (isAggregate(type)) {
    if (memberCount(type) > MAX_MEMBERS) return undefined;
    const members = Array.from({ length: memberCount(type) }, (_, index) =>
      readConstant(constant, inner + layout.memberOffset(type, index), memberType(type, index)!, layout),
    );
    return members.every((member) => member !== undefined) ? aggregate(type, members) : undefined;
  }
  let bits = 0n;
  for (let index = 0; index < size; index++) {
    const byte = byteAt(constant, inner + index, layout);
    if (byte === undefined) return undefined;
    bits |= byte << BigInt(8 * (layout.isBigEndian ? size - 1 - index : index));
  }
  return fromBits(type, bits, layout);
}

/** What a load of `type` reads at a known offset in a constant global. */
export function foldLoad(type: Type, pointer: Value, layout: DataLayout): Constant | undefined {
  if (!(underlyingObject(pointer) instanceof GlobalVariable)) return undefined;
  const { base, offset } = splitOffset(pointer, layout);
  const contents = base instanceof GlobalVariable ? base.constantValue : undefined;
  return contents && readConstant(contents, offset, type, layout);
}

/** The value of `type` whose every byte is `byte`, as `memset` leaves it. */
export function repeatByte(byte: number, type: Type, layout: DataLayout): Constant | undefined {
  if (type.kind === 'target') return undefined;
  if (!byte) return zero(type);
  return type.bits ? fromBits(type, (lowBits(8 * layout.storeSize(type)) / 0xffn) * BigInt(byte), layout) : undefined;
}
