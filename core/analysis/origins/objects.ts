/** Which instructions may write a stack slot, or the memory behind a parameter. */
import type { Block } from '../../ir/block.ts';
import { ConstantInt, numberOf } from '../../ir/constants.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { mayWriteMemory } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { GlobalValue } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Argument } from '../../ir/local-value.ts';
import { memberCount, nestedMemberType } from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';
import type { CallInst, LoadInst, StoreInst } from '../../ir/views.ts';
import { AddressSpace } from '../../mangling/source-type.ts';
import { gepOffset, isOperation, isPointerCast, type Operation } from '../../utils/pointers.ts';
import { lifetimePointer, memoryTransferOf } from '../memory-location.ts';
import { HANDLE_BYTES } from './trail.ts';

/** `base + offset + index * stride`. The offset is NaN where it depends on more than one index. */
export interface Address {
  readonly base: Value;
  readonly offset: number;
  /** The index is from 0 to below `count`, if that is known. */
  readonly index?: { readonly value: Value; readonly stride: number; readonly count: number | undefined };
}

interface DirectUses {
  readonly writers: Instruction[];
  /** The calls that take the pointer, each with the callee's parameter. */
  readonly passedTo: { call: CallInst; parameter: Argument }[];
  escapes: boolean;
}

/** Ends the cycles that unreachable code may hold. */
const MAX_STEPS = 256;

function arrayLengthAt(gep: Operation, index: Value): number | undefined {
  const position = (gep.operands as readonly Value[]).indexOf(index, 1);
  if (position < 2 || !gep.is('getelementptr')) return undefined;
  const path = gep.operands.slice(2, position).map((step) => (step instanceof ConstantInt ? step.number : 0));
  const array = nestedMemberType(gep.sourceType, path);
  return (array && memberCount(array)) || undefined;
}

/** Newer optimizers drop the array's type from an address, and only the index tells how far it goes. */
function boundOf(index: Value): number | undefined {
  const sources = new Set([index]);
  let largest = 0;
  for (const source of sources) {
    if (source.is('zext', 'phi', 'select')) {
      for (const operand of source.operands.slice(source.is('select') ? 1 : 0)) sources.add(operand);
      continue;
    }
    const constant = numberOf(source.is('urem', 'and') ? source.right : source) ?? -1;
    if (constant < 0 || sources.size > MAX_STEPS) return undefined;
    largest = Math.max(largest, constant - Number(source.is('urem')));
  }
  return largest + 1;
}

export const isCopiedIn = ({ func, index }: Argument): boolean => func.attributes.param(index).has('byval');

export class MemoryObjects {
  private readonly slots = new Map<Value, { store: StoreInst; loads: LoadInst[] } | undefined>();
  private readonly uses = new Map<Value, DirectUses>();
  private readonly writers = new Map<Value, Map<Block, Instruction[]>>();
  private readonly strayWriters = new Map<Func, Instruction[]>();
  private readonly positions = new Map<Instruction, number>();

  constructor(private readonly layout: DataLayout) {}

  addressOf(pointer: Value): Address {
    let [base, offset] = [pointer, 0];
    let index: Address['index'];
    for (let step = 0; step < MAX_STEPS; step++) {
      const stored = base.is('load') ? this.slot(base.pointer)?.store.value : undefined;
      if (stored) base = stored;
      else if (isPointerCast(base)) base = base.operands[0];
      else if (isOperation(base, 'getelementptr')) {
        const gep = base;
        let isAmbiguous = false;
        const added = gepOffset(gep, this.layout, (value, stride) => {
          isAmbiguous ||= index !== undefined;
          index = { value, stride, count: arrayLengthAt(gep, value) ?? boundOf(value) };
        });
        offset += isAmbiguous ? NaN : (added ?? NaN);
        base = gep.operands[0];
      } else break;
    }
    return { base, offset, index };
  }

  /** The last instruction of the block, or the last ahead of `before`, that may write the object. */
  lastWriter(base: Value, block: Block, before?: Instruction): Instruction | undefined {
    const writers = this.writersOf(base, block.func!).get(block) ?? [];
    if (!before) return writers.at(-1);
    const limit = this.positionOf(before);
    let [low, high] = [0, writers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.positionOf(writers[middle]) < limit) low = middle + 1;
      else high = middle;
    }
    return writers[low - 1];
  }

  /** Whether the object's address is kept where it cannot be followed, here or in a callee. */
  escapes(base: Value): boolean {
    return this.withCallees(base).some(({ escapes }) => escapes);
  }

  /** Kept apart from a block's own numbering, which every edit would have to renew. */
  private positionOf(instruction: Instruction): number {
    if (!this.positions.has(instruction))
      instruction.block.instructions.forEach((each, position) => this.positions.set(each, position));
    return this.positions.get(instruction)!;
  }

  /** A local variable that is set once, in the entry block, as unoptimized code does with each parameter. */
  private slot(pointer: Value): { store: StoreInst; loads: LoadInst[] } | undefined {
    if (!pointer.is('alloca') || pointer.allocatedType.kind !== 'pointer') return undefined;
    if (!this.slots.has(pointer)) {
      const users = pointer.users.flatMap((user) => (user.is('bitcast') ? user.users : [user]));
      const [store, ...others] = users.filter((user) => !user.is('load') && !lifetimePointer(user));
      const isSetOnce = !others.length && store?.is('store') && store.pointer === pointer;
      const loads = users.filter((user) => user.is('load'));
      const isPlain =
        isSetOnce && store.block === pointer.func!.entry && loads.every((load) => load.pointer === pointer);
      this.slots.set(pointer, isPlain ? { store, loads } : undefined);
    }
    return this.slots.get(pointer);
  }

  private usesOf(base: Value): DirectUses {
    const known = this.uses.get(base);
    if (known) return known;
    const found: DirectUses = { writers: [], passedTo: [], escapes: false };
    const pointers = new Set([base]);
    for (const pointer of pointers) {
      for (const { user, index } of pointer.uses as Use<Instruction>[]) {
        const slot = user.is('store') && index === 0 ? this.slot(user.pointer) : undefined;
        const transfer = memoryTransferOf(user);
        if (slot) for (const load of slot.loads) pointers.add(load);
        else if (user.is('bitcast', 'addrspacecast', 'getelementptr')) pointers.add(user);
        else if (user.is('load', 'icmp') || lifetimePointer(user) || (transfer && index > 0)) continue;
        else if (transfer || (user.is('store') && index === 1)) found.writers.push(user);
        else if (
          user.is('call') &&
          user.calledFunction?.isDeclaration === false &&
          index < user.calledFunction.args.length
        ) {
          const parameter = user.calledFunction.args[index];
          if (!isCopiedIn(parameter)) found.passedTo.push({ call: user, parameter });
        } else found.escapes = true;
      }
    }
    this.uses.set(base, found);
    return found;
  }

  private withCallees(base: Value): DirectUses[] {
    const reached = new Set([this.usesOf(base)]);
    for (const { passedTo } of reached) for (const { parameter } of passedTo) reached.add(this.usesOf(parameter));
    return [...reached];
  }

  private writersOf(base: Value, fn: Func): Map<Block, Instruction[]> {
    const known = this.writers.get(base);
    if (known) return known;
    const { writers, passedTo } = this.usesOf(base);
    const found = new Set(writers);
    for (const { call, parameter } of passedTo)
      if (this.withCallees(parameter).some((uses) => uses.escapes || uses.writers.length)) found.add(call);
    const escapes = this.escapes(base);
    if (escapes || (base instanceof Argument && !isCopiedIn(base)))
      for (const writer of this.strayWritersOf(fn)) if (this.mayReach(writer, base, escapes)) found.add(writer);
    const byBlock = new Map<Block, Instruction[]>();
    for (const writer of [...found].sort((a, b) => this.positionOf(a) - this.positionOf(b))) {
      if (!byBlock.has(writer.block)) byBlock.set(writer.block, []);
      byBlock.get(writer.block)!.push(writer);
    }
    this.writers.set(base, byBlock);
    return byBlock;
  }

  /** The instructions that could put a handle anywhere. A float or a narrow integer is never part of one. */
  private strayWritersOf(fn: Func): Instruction[] {
    const mayWriteHandle = (instruction: Instruction): boolean => {
      if (!instruction.is('store')) return mayWriteMemory(instruction) && !lifetimePointer(instruction);
      const { scalar } = instruction.value.type;
      return scalar.kind !== 'float' && (scalar.kind !== 'int' || scalar.bits > HANDLE_BYTES * 8);
    };
    if (!this.strayWriters.has(fn)) this.strayWriters.set(fn, fn.instructions.filter(mayWriteHandle));
    return this.strayWriters.get(fn)!;
  }

  private mayBePrivate({ type }: Value): boolean {
    return (
      type.kind === 'pointer' && [this.layout.allocaAddressSpace, AddressSpace.generic].includes(type.addressSpace)
    );
  }

  /** Whether an instruction may write the object through a pointer that is not derived from `base`. */
  private mayReach(writer: Instruction, base: Value, escapes: boolean): boolean {
    const destination = writer.is('store') ? writer.pointer : memoryTransferOf(writer)?.destination;
    const mayFollowPointers = escapes && !destination;
    if (mayFollowPointers && writer.isCall() && writer.calledFunction?.isDeclaration !== true) return true;
    const pointers = destination ? [destination] : writer.isCall() ? writer.args : writer.operands;
    return pointers.some((pointer) => {
      const other = this.addressOf(pointer).base;
      if (!this.mayBePrivate(pointer) || !this.mayBePrivate(other)) return false;
      if (mayFollowPointers) return true;
      if (other === base || other.is('alloca') || other instanceof GlobalValue) return false;
      return !(other instanceof Argument) || (base instanceof Argument && !isCopiedIn(other));
    });
  }
}
