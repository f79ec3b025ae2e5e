/** Follows a handle back through memory, along the control flow, to the stores that may have put it there. */
import type { Block } from '../../ir/block.ts';
import { numberOf } from '../../ir/constants.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import type { Func } from '../../ir/function.ts';
import { GlobalVariable } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Argument } from '../../ir/local-value.ts';
import type { Value } from '../../ir/value.ts';
import type { CallInst } from '../../ir/views.ts';
import { memoryTransferOf } from '../memory-location.ts';
import { type Address, isCopiedIn, MemoryObjects } from './objects.ts';
import { copyOf, HANDLE_BYTES, type Link, lostAt, Trail, TrailTable, UNDEFINED } from './trail.ts';

/** A longer array that is indexed at run time is not followed. */
const MAX_CHOICES = 256;

export interface ValueTrails {
  trailOf(value: Value, func: Func, offset: number): Trail;
  /** All the calls to the function. Undefined if there may be others. */
  callsTo(fn: Func): readonly CallInst[] | undefined;
}

export class MemoryTrails {
  private readonly objects: MemoryObjects;
  private readonly table = new TrailTable();
  /** What is read through each arm of a select of addresses. */
  private readonly reads = new TrailTable();

  constructor(
    private readonly layout: DataLayout,
    private readonly values: ValueTrails,
  ) {
    this.objects = new MemoryObjects(layout);
  }

  /** What lies `offset` bytes past the pointer just ahead of `at`. Undefined if such memory is not followed. */
  read(pointer: Value, offset: number, at: Instruction): Link | undefined {
    const address = this.objects.addressOf(pointer);
    const { base, index } = address;
    const start = address.offset + offset;
    if (base.is('select') && !index && !Number.isNaN(start)) {
      const inputs = [base.ifTrue, base.ifFalse].map((arm) =>
        this.reads.get(arm, at, start, at.func!, () => this.read(arm, start, at) ?? lostAt(at)),
      );
      return { kind: 'choice', at, selector: base.condition, cases: [1], inputs };
    }
    const constant = base instanceof GlobalVariable ? base.constantValue : undefined;
    const isLocal = base.is('alloca') || (base instanceof Argument && this.values.callsTo(base.func));
    if (Number.isNaN(start) || (!constant && !isLocal)) return undefined;
    const trailAt = (place: number): Trail =>
      constant ? this.values.trailOf(constant, at.func!, place) : this.contentOf(base, place, at.block, at);
    if (!index) return copyOf(trailAt(start));
    const cases = this.indexValues(address, start);
    const inputs = cases?.map((value) => trailAt(start + value * index.stride));
    return cases && { kind: 'choice', at, selector: index.value, cases: cases.slice(0, -1), inputs };
  }

  /** The values that the index may have without leaving its array. */
  private indexValues({ base, index }: Address, start: number): number[] | undefined {
    const { stride, count } = index!;
    const size = base.is('alloca')
      ? this.layout.allocSize(base.allocatedType) * (numberOf(base.count) ?? NaN)
      : base instanceof GlobalVariable
        ? this.layout.allocSize(base.valueType)
        : NaN;
    const first = count ? 0 : -Math.floor(start / stride);
    const length = count ?? Math.ceil((size - start) / stride) - first;
    return length > 0 && length <= MAX_CHOICES ? Array.from({ length }, (_, step) => first + step) : undefined;
  }

  /** At the end of the block, or just ahead of `before`. */
  private contentOf(base: Value, offset: number, block: Block, before?: Instruction): Trail {
    const writer = this.objects.lastWriter(base, block, before);
    return this.table.get(base, writer ?? block, offset, block.func!, () =>
      writer ? this.afterWrite(base, offset, writer) : this.onEntry(base, offset, block),
    );
  }

  private onEntry(base: Value, offset: number, block: Block): Link {
    const from = block.predecessors;
    if (from.length) {
      const inputs = from.map((predecessor) => this.contentOf(base, offset, predecessor));
      return inputs.length === 1 ? copyOf(inputs[0]) : { kind: 'phi', block, from, inputs };
    }
    if (!(base instanceof Argument) || block !== base.func.entry) return UNDEFINED;
    const calls = this.values.callsTo(base.func);
    if (!calls) return lostAt(base);
    // A recursive call could move the pointer on for ever.
    const read = (call: CallInst): Link | undefined =>
      Math.abs(offset) < 2 ** 16 ? this.read(call.args[base.index], offset, call) : undefined;
    return {
      kind: 'parameter',
      calls,
      inputs: calls.map((call) => new Trail(call.func!, () => read(call) ?? lostAt(call))),
    };
  }

  private afterWrite(base: Value, offset: number, writer: Instruction): Link {
    const transfer = memoryTransferOf(writer);
    const pointer = writer.is('store') ? writer.pointer : transfer?.destination;
    if (!pointer) return writer.is('call') ? this.afterCall(base, offset, writer) : lostAt(writer);
    const address = this.objects.addressOf(pointer);
    const size = writer.is('store') ? this.layout.storeSize(writer.value.type) : transfer!.size;
    if (address.base !== base || Number.isNaN(address.offset) || size === undefined) return lostAt(writer);
    const { index } = address;
    const distance = offset - address.offset;
    const element = index ? Math.floor(distance / index.stride) : 0;
    const inside = distance - element * (index?.stride ?? 0);
    const older = this.contentOf(base, offset, writer.block, writer);
    const isOutsideArray = index?.count !== undefined && (element < 0 || element >= index.count);
    if (index && size > index.stride) return lostAt(writer);
    if (inside >= size || inside <= -HANDLE_BYTES || isOutsideArray) return copyOf(older);
    if (inside < 0 || inside + HANDLE_BYTES > size) return lostAt(writer);
    const func = writer.func!;
    const written = writer.is('store')
      ? this.values.trailOf(writer.value, func, inside)
      : new Trail(func, () => (transfer!.source && this.read(transfer!.source, inside, writer)) ?? lostAt(writer));
    if (!index) return copyOf(written);
    return { kind: 'choice', at: writer, selector: index.value, cases: [element], inputs: [written, older] };
  }

  private afterCall(base: Value, offset: number, call: CallInst): Link {
    const callee = call.calledFunction;
    if (!callee || callee.isDeclaration || !this.values.callsTo(callee)) return lostAt(call);
    const [passed, ...others] = callee.args
      .filter((parameter) => parameter.type.kind === 'pointer' && !isCopiedIn(parameter))
      .map((parameter) => ({ parameter, address: this.objects.addressOf(call.args[parameter.index]) }))
      .filter(({ address }) => address.base === base);
    const inside = offset - passed?.address.offset;
    if (others.length || !(Math.abs(inside) < 2 ** 16) || passed.address.index || this.objects.escapes(base))
      return lostAt(call);
    const onReturn = this.table.get(passed.parameter, callee, inside, callee, () => {
      const returns = callee.all('ret');
      return {
        kind: 'returns',
        returns,
        inputs: returns.map(({ block }) => this.contentOf(passed.parameter, inside, block)),
      };
    });
    return { kind: 'result', call, inputs: [onReturn] };
  }
}
