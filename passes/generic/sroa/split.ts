/** Replaces an `alloca` by one for each of its parts, each of which is only loaded and stored whole. */
import {
  addressSpaceOf,
  type AllocaInst,
  Builder,
  calledIntrinsic,
  type DataLayout,
  debugExpression,
  type DebugInst,
  I8,
  int,
  isAggregate,
  isHandleType,
  type MDNode,
  memberCount,
  memberType,
  numberOf,
  poison,
  type Type,
  undef,
  type Value,
  vectorType,
} from 'passmill';
import { alignmentAt, memberAt, repeatByte, traceMember, range as numbersFrom } from 'passmill/low-level';
import { type Accesses, type BulkAccess, MAX_PIECES, type Range, type TypedAccess } from './accesses.ts';
import { overlapping, type Part } from './parts.ts';

interface Slot extends Part {
  readonly alloca: AllocaInst;
}

/** The lanes of a vector slot that a range covers. */
function lanesOf(slot: Slot, { start, end }: Range): [first: number, count: number] {
  const unit = slot.type.scalar.bits / 8;
  return [(start - slot.start) / unit, (end - start) / unit];
}

const covers = (range: Range, slot: Slot): boolean => range.start <= slot.start && range.end >= slot.end;

function read(build: Builder, slot: Slot, range: Range, type: Type): Value {
  let value: Value = build.load(slot.type, slot.alloca);
  if (!covers(range, slot)) {
    const [first, count] = lanesOf(slot, range);
    value =
      count === 1 ? build.extractElement(value, first) : build.shuffle(value, undefined, numbersFrom(count, first));
  }
  return build.cast('bitcast', value, type);
}

function write(build: Builder, slot: Slot, range: Range, value: Value): void {
  build.store(
    covers(range, slot) ? build.cast('bitcast', value, slot.type) : merge(build, slot, range, value),
    slot.alloca,
  );
}

/** The vector in the slot with some lanes replaced. */
function merge(build: Builder, slot: Slot, range: Range, value: Value): Value {
  const [first, count] = lanesOf(slot, range);
  const old = build.load(slot.type, slot.alloca);
  if (count === 1) return build.insertElement(old, build.cast('bitcast', value, slot.type.scalar), first);
  const length = memberCount(slot.type);
  const lanes = build.cast('bitcast', value, vectorType(slot.type.scalar, count));
  const widened = build.shuffle(
    lanes,
    undefined,
    numbersFrom(length).map((lane) => (lane < count ? lane : -1)),
  );
  return build.shuffle(
    old,
    widened,
    numbersFrom(length).map((lane) => (lane >= first && lane < first + count ? length + lane - first : lane)),
  );
}

/** The indices that lead to a member at `offset` which is `wanted`, if the type has one. */
function pathTo(
  whole: Type,
  offset: number,
  wanted: (type: Type) => boolean,
  layout: DataLayout,
): [number[], Type] | undefined {
  const path: number[] = [];
  let [type, rest] = [whole, offset];
  while (rest || !wanted(type)) {
    const index = isAggregate(type) || type.kind === 'vector' ? memberAt(type, rest, layout) : Infinity;
    if (index >= memberCount(type)) return undefined;
    path.push(index);
    rest -= layout.memberOffset(type, index);
    type = memberType(type, index)!;
  }
  return [path, type];
}

/** The size that debug information gives a variable, in bits. */
function variableBits(variable: MDNode): number | undefined {
  const seen = new Set([variable.node('type')]);
  for (const type of seen) {
    if (type?.number('size')) return type.number('size');
    seen.add(type?.node('baseType'));
  }
  return undefined;
}

export class Splitter {
  readonly slots: readonly Slot[];

  constructor(
    private readonly whole: AllocaInst,
    parts: readonly Part[],
    private readonly layout: DataLayout,
  ) {
    const build = Builder.before(whole);
    this.slots = parts.map((part, index) => {
      const alloca = build.create(
        'alloca',
        whole.module.pointerTo(part.type, addressSpaceOf(whole.type)),
        [whole.count],
        {
          name: whole.name && `${whole.name}.sroa.${index}`,
          allocatedType: part.type,
          align: layout.preferredAlign(part.type),
        },
      );
      return { ...part, alloca };
    });
  }

  rewrite({ typed, bulk, lifetimeMarkers, pointers }: Accesses, declares: readonly DebugInst[]): void {
    for (const access of typed) this.rewriteTyped(access);
    for (const access of bulk) this.rewriteBulk(access);
    for (const marker of lifetimeMarkers) {
      // Saying that the old value is gone spares a loop the phis that would carry it.
      if (calledIntrinsic(marker)?.name === 'lifetime.start' && this.slots.length <= MAX_PIECES)
        for (const { type, alloca } of this.slots)
          if (!isHandleType(type)) Builder.before(marker).store(undef(type), alloca);
      marker.erase();
    }
    for (const declare of declares) this.splitDeclare(declare);
    for (const pointer of pointers.toReversed()) pointer.erase();
  }

  private rewriteTyped({ instruction, leaves }: TypedAccess): void {
    const build = Builder.before(instruction);
    if (instruction.is('store')) {
      const { value } = instruction;
      for (const leaf of leaves)
        write(
          build,
          overlapping(this.slots, leaf)[0],
          leaf,
          leaf.path.length ? (traceMember(value, leaf.path) ?? build.extractValue(value, leaf.path)) : value,
        );
      return instruction.erase();
    }
    const loaded = leaves.reduce<Value>((whole, leaf) => {
      const value = read(build, overlapping(this.slots, leaf)[0], leaf, leaf.type);
      return leaf.path.length ? build.insertValue(whole, value, leaf.path) : value;
    }, poison(instruction.type));
    instruction.replaceWith(loaded);
  }

  private rewriteBulk(access: BulkAccess): void {
    const { call, source, destination, byte } = access.transfer;
    const build = Builder.before(call);
    const other = access.reads ? destination : source;
    const otherAlign = (call.attributes.param(access.reads ? 0 : 1).get('align')?.value as number | undefined) ?? 1;
    const shape = pathTo(
      this.whole.allocatedType,
      access.start,
      (type) => this.layout.allocSize(type) === access.end - access.start,
      this.layout,
    )?.[1];
    for (const slot of overlapping(this.slots, access)) {
      for (const piece of this.piecesOf(slot, access)) {
        if (!other) {
          write(build, slot, piece, repeatByte(numberOf(byte)!, piece.type, this.layout)!);
          continue;
        }
        const offset = piece.start - access.start;
        const pointer = this.pointerAt(build, other, offset, piece.type, shape);
        const align = alignmentAt(otherAlign, offset);
        if (access.reads) build.store(read(build, slot, piece, piece.type), pointer, { align });
        else write(build, slot, piece, build.load(piece.type, pointer, { align }));
      }
    }
    call.erase();
  }

  /** The whole slot, or each of its lanes in the range. */
  private piecesOf(slot: Slot, range: Range): Part[] {
    if (covers(range, slot)) return [slot];
    const unit = slot.type.scalar.bits / 8;
    return numbersFrom(memberCount(slot.type))
      .map((lane) => slot.start + lane * unit)
      .filter((start) => start >= range.start && start < range.end)
      .map((start) => ({ start, end: start + unit, type: slot.type.scalar }));
  }

  /** Follows the members of `shape` where it can: a target with logical addresses has no byte offsets. */
  private pointerAt(build: Builder, base: Value, offset: number, type: Type, shape: Type | undefined): Value {
    const [path] = (shape && pathTo(shape, offset, (member) => member === type, this.layout)) ?? [];
    if (shape && path?.length) return build.inboundsGep(shape, build.pointerTo(shape, base), [0, ...path]);
    if (!offset) return build.pointerTo(type, base);
    return build.pointerTo(
      type,
      build.inboundsGep(I8, build.pointerTo(I8, base), [int(this.layout.indexType(base.type), offset)]),
    );
  }

  /** Declares each slot as a fragment of the variable. */
  private splitDeclare(declare: DebugInst): void {
    const [operator, outerOffset = 0, outerBits] = declare.expression.items;
    const total = variableBits(declare.variable);
    const bits = operator === 'DW_OP_LLVM_fragment' ? Number(outerBits) : operator ? undefined : total;
    for (const { start, end, alloca } of this.slots) {
      if (!bits || 8 * end > bits) break;
      const copy = declare.clone().insertBefore(declare);
      copy.described = alloca;
      if (8 * (end - start) < bits)
        copy.expression = debugExpression(['DW_OP_LLVM_fragment', Number(outerOffset) + 8 * start, 8 * (end - start)]);
    }
    declare.erase();
  }
}
