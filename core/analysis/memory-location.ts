/** The bytes that an instruction touches, and their address as a sum. */
import { intOf } from '../fold/fold.ts';
import { numberOf } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import type { MDNode } from '../ir/metadata.ts';
import { Flag } from '../ir/opcodes.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import type { CallInst } from '../ir/views.ts';
import { gepOffset, isOperation, isPointerCast, isScalable } from '../utils/pointers.ts';

export interface MemoryLocation {
  readonly pointer: Value;
  /** In bytes. Undefined for any part of the object, before or after the pointer. */
  readonly size: number | undefined;
  /** The access's `!tbaa` tag. */
  readonly typeTag?: MDNode;
}

/** A call to `memcpy`, `memmove` or `memset`. */
export interface MemoryTransfer {
  readonly call: CallInst;
  readonly destination: Value;
  /** Undefined for `memset`. */
  readonly source: Value | undefined;
  /** `memset` only. */
  readonly byte: Value | undefined;
  /** Undefined if it is not constant. */
  readonly size: number | undefined;
  readonly isVolatile: boolean;
}

export function memoryTransferOf(call: Value): MemoryTransfer | undefined {
  const name = calledIntrinsic(call)?.name;
  if (!name?.startsWith('mem') || !call.is('call') || call.callee.name.includes('.element.')) return undefined;
  const [destination, second, length] = call.operands;
  const isSet = name.startsWith('memset');
  return {
    call,
    destination,
    source: isSet ? undefined : second,
    byte: isSet ? second : undefined,
    size: numberOf(length),
    isVolatile: numberOf(call.operands[call.argCount - 1]) !== 0,
  };
}

/** The pointer that a call to `llvm.lifetime.start` or `llvm.lifetime.end` is about. */
export const lifetimePointer = (call: Value): Value | undefined =>
  call.is('call') && calledIntrinsic(call)?.name.startsWith('lifetime.') ? call.operands[call.argCount - 1] : undefined;

/** What a load, a store or an atomic operation touches. Undefined for other instructions. */
export function locationOf(instruction: Instruction, layout: DataLayout): MemoryLocation | undefined {
  if (!instruction.is('load', 'store', 'atomicrmw', 'cmpxchg')) return undefined;
  const type: Type = instruction.is('load') ? instruction.type : instruction.value.type;
  return {
    pointer: instruction.pointer,
    size: isScalable(type) ? undefined : layout.storeSize(type),
    typeTag: instruction.getMetadata('tbaa'),
  };
}

/** `base + offset + Σ index * stride`, in bytes. Each index is sign-extended. */
export interface Address {
  readonly base: Value;
  readonly offset: number;
  readonly strides: ReadonlyMap<Value, number> | undefined;
}

const MAX_STEPS = 8;

export function addressOf(pointer: Value, layout: DataLayout): Address {
  let base = pointer;
  let offset = 0;
  let strides: Map<Value, number> | undefined;
  const terms: [Value, number][] = [];
  for (let step = 0; step < MAX_STEPS; step++) {
    if (isOperation(base, 'getelementptr') && base.type.kind === 'pointer') {
      terms.length = 0;
      const added = gepOffset(base, layout, (index, stride) => terms.push([index, stride]));
      if (added === undefined) break;
      offset += added;
      for (const [term, stride] of terms) {
        const [index, addend] = withoutAddend(term);
        offset += addend * stride;
        (strides ??= new Map()).set(index, (strides.get(index) ?? 0) + stride);
      }
    } else if (!isPointerCast(base)) break;
    base = base.operands[0];
  }
  return Math.abs(offset) < 2 ** 30 ? { base, offset, strides } : { base: pointer, offset: 0, strides: undefined };
}

/** `sext(i + 1)` is `sext(i) + 1` if the sum does not wrap. */
function withoutAddend(term: Value): [index: Value, addend: number] {
  const index = term.is('sext') ? term.source : term;
  const addend = index.is('add') && index.hasFlag(Flag.nsw) ? intOf(index.right) : undefined;
  if (!addend || !index.is('add') || Math.abs(Number(addend.signed)) > 2 ** 20) return [index, 0];
  return [index.left.is('sext') ? index.left.source : index.left, Number(addend.signed)];
}

/** How many bytes `b` lies past `a`, if that is a constant. */
export function distanceBetween(a: Address, b: Address): number | undefined {
  if (a.base !== b.base || a.strides?.size !== b.strides?.size) return undefined;
  if (a.strides) for (const [index, stride] of a.strides) if (b.strides!.get(index) !== stride) return undefined;
  return b.offset - a.offset;
}
