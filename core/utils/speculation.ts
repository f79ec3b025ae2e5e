/** Whether an instruction may run where the program would not have run it. */
import { intOf } from '../fold/fold.ts';
import { numberOf } from '../ir/constants.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import { callAccess, isConvergent } from '../ir/effects.ts';
import { GlobalVariable } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { calledIntrinsic } from '../ir/intrinsics.ts';
import { Argument } from '../ir/local-value.ts';
import { Access } from '../ir/memory-effects.ts';
import type { Attachment } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import { isSized, type Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { isScalable, splitOffset } from './pointers.ts';

export interface ObjectExtent {
  /** In bytes. */
  readonly size: number;
  readonly align: number;
}

/** How much memory is sure to lie at an `alloca`, a global or an argument. */
export function objectExtent(object: Value, layout: DataLayout): ObjectExtent | undefined {
  const of = (type: Type, align: number, count: number | undefined): ObjectExtent | undefined =>
    count !== undefined && isSized(type) && !isScalable(type)
      ? { size: count * layout.allocSize(type), align: align || layout.abiAlign(type) }
      : undefined;
  if (object.is('alloca')) return of(object.allocatedType, object.align, numberOf(object.count));
  if (object instanceof GlobalVariable)
    return object.linkage === 'extern_weak' ? undefined : of(object.valueType, object.align, 1);
  if (!(object instanceof Argument)) return undefined;
  const attributes = object.parent.attributes.param(object.index);
  const align = (attributes.get('align')?.value as number | undefined) ?? 1;
  const copied = attributes.get('byval')?.value as Type | undefined;
  const size = attributes.get('dereferenceable')?.value as number | undefined;
  return copied ? of(copied, align, 1) : size ? { size, align } : undefined;
}

/** Whether a load of `type` with this alignment cannot fault, wherever in the function it stands. */
export function isDereferenceable(pointer: Value, type: Type, align: number, layout: DataLayout): boolean {
  const { base, offset } = splitOffset(pointer, layout);
  const extent = objectExtent(base, layout);
  if (!extent || isScalable(type) || offset < 0 || offset + layout.storeSize(type) > extent.size) return false;
  const needed = align || layout.abiAlign(type);
  return extent.align >= needed && offset % needed === 0;
}

/**
 * Whether running the instruction needlessly has no effect and cannot trap. A load that passes may still read
 * another value in another place. Use `dropGuardedFacts` on what is then moved.
 */
export function isSafeToSpeculate(instruction: Instruction): boolean {
  const { form, pinned } = instruction.info;
  if (pinned || form === Form.phi || form === Form.alloca || form === Form.record) return false;
  if (instruction.is('load')) {
    const { pointer, type, align, module } = instruction;
    return instruction.isSimple && isDereferenceable(pointer, type, align, module.dataLayout);
  }
  if (instruction.is('call')) {
    if (isConvergent(instruction) || instruction.isDebug()) return false;
    const isPure = calledIntrinsic(instruction)?.pure;
    return isPure || (instruction.hasAttribute('speculatable') && callAccess(instruction) === Access.none);
  }
  if (!instruction.is('udiv', 'urem', 'sdiv', 'srem')) return true;
  const divisor = intOf(instruction.right);
  return divisor !== undefined && !divisor.isZero && (instruction.opcode[0] === 'u' || !divisor.isAllOnes);
}

/** Attachments that stay true, or at worst yield poison, wherever the instruction runs. */
const UNGUARDED_METADATA = new Set(['fpmath', 'range', 'nonnull', 'align', 'annotation', 'spirv.Decorations']);

/** Removes the attributes and metadata that would make it undefined behaviour to run the instruction earlier. */
export function dropGuardedFacts(instruction: Instruction): void {
  if (instruction.attachments.some(({ kind }) => !UNGUARDED_METADATA.has(kind)))
    instruction.attachments = instruction.attachments.filter(({ kind }) => UNGUARDED_METADATA.has(kind));
  if (instruction.isCall())
    instruction.attributes = instruction.attributes.map((set) =>
      set.without('noundef', 'dereferenceable', 'dereferenceable_or_null'),
    );
}

/** Leaves `kept` only the flags and metadata that also hold for `replaced`, whose users it takes over. */
export function keepSharedFacts(kept: Instruction, replaced: Instruction): void {
  kept.flags &= replaced.flags;
  const isShared = ({ kind, node }: Attachment): boolean => replaced.getMetadata(kind) === node;
  if (!kept.attachments.every(isShared)) kept.attachments = kept.attachments.filter(isShared);
}
