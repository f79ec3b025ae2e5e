/** Turns stack slots that are only loaded and stored whole into SSA values. */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import { Handles } from '../analysis/handles.ts';
import { lifetimePointer } from '../analysis/memory-location.ts';
import type { Block } from '../ir/block.ts';
import { Constant, numberOf, undef } from '../ir/constants.ts';
import { Instruction } from '../ir/instruction.ts';
import { Flag } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import type { AllocaInst, DebugInst, PhiInst } from '../ir/views.ts';
import { insertDebugValue } from './debug-values.ts';
import { removeTrivialPhis, SsaUpdater } from './ssa-updater.ts';

export const isLifetimeMarker = (instruction: Instruction): boolean => lifetimePointer(instruction) !== undefined;

const isSameAddress = (user: Instruction): boolean =>
  user.is('bitcast', 'addrspacecast') ||
  (user.is('getelementptr') && user.indices.every((index) => index instanceof Constant && index.isZero));

/** Whether the slot is only loaded and stored with its own type, apart from lifetime markers. */
export function isPromotable(alloca: AllocaInst): boolean {
  if (numberOf(alloca.count) !== 1 || alloca.flags) return false;
  return alloca.uses.every(({ user, index }) => {
    if (user.is('load')) return user.type === alloca.allocatedType && !user.hasFlag(Flag.volatile);
    if (user.is('store'))
      return index === 1 && user.value.type === alloca.allocatedType && !user.hasFlag(Flag.volatile);
    return isLifetimeMarker(user) || (isSameAddress(user) && user.users.every(isLifetimeMarker));
  });
}

interface Slot {
  readonly alloca: AllocaInst;
  /** Loads, stores and lifetime markers, in the order of the function. */
  readonly accesses: Instruction[];
  readonly declares: DebugInst[];
}

/** One sweep over the function finds the accesses of all slots in order, and the debug variables that live there. */
function collectSlots(allocas: readonly AllocaInst[]): Slot[] {
  const slots = allocas.map((alloca): Slot => ({ alloca, accesses: [], declares: [] }));
  const slotAt = new Map<Value | undefined, Slot>(slots.map((slot) => [slot.alloca, slot]));
  for (let block: Block | undefined = allocas[0].func!.entry; block; block = block.next) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      if (instruction.is('load', 'store')) slotAt.get(instruction.pointer)?.accesses.push(instruction);
      else if (isLifetimeMarker(instruction)) {
        const pointer = lifetimePointer(instruction);
        const base = pointer instanceof Instruction && isSameAddress(pointer) ? pointer.operands[0] : pointer;
        slotAt.get(base)?.accesses.push(instruction);
      } else if (instruction.isDebug() && instruction.debugKind === 'dbg_declare')
        slotAt.get(instruction.described)?.declares.push(instruction);
    }
  }
  return slots;
}

class Promotion {
  readonly phis: PhiInst[] = [];
  /** What each load reads, which may be another load. */
  private readonly loaded = new Map<Value, Value>();
  private readonly handles = new Handles();
  private readonly places = new Map<Block, Instruction | undefined>();

  constructor(private readonly dominators: DominatorTree) {}

  /** Finds what the loads read. Returns false, with nothing changed, if that takes a phi of images or samplers. */
  plan({ alloca, accesses, declares }: Slot): boolean {
    const type = alloca.allocatedType;
    const ends: [Block, Value][] = [];
    const exposed: Instruction[] = [];
    for (const access of accesses) {
      const last = ends.length && ends[ends.length - 1][0] === access.parent ? ends[ends.length - 1] : undefined;
      if (!access.is('load')) {
        const value = access.is('store') ? access.value : undef(type);
        if (last) last[1] = value;
        else ends.push([access.block, value]);
      } else if (last) this.loaded.set(access, last[1]);
      else exposed.push(access);
    }
    if (!exposed.length) return true;

    const updater = new SsaUpdater(type, this.dominators, { within: this.scopeOf(accesses) });
    for (const [block, value] of ends) updater.define(block, value);
    for (const load of exposed) this.loaded.set(load, updater.valueAtStart(load.block));
    const { phis } = updater;
    if (phis.length && this.handles.has(exposed[0])) {
      for (const access of accesses) this.loaded.delete(access);
      for (const phi of phis) phi.removeIncoming(() => true);
      for (const phi of phis) phi.erase();
      return false;
    }
    if (alloca.name) phis.forEach((phi, version) => (phi.name = `${alloca.name}.${version}`));
    for (const phi of phis) {
      this.phis.push(phi);
      const place = declares.length ? this.placeBehindPhis(phi.block) : undefined;
      if (place) for (const declare of declares) describe(declare, phi, place);
    }
    return true;
  }

  /** Remembered, since a block may get a phi for each of thousands of slots. */
  private placeBehindPhis(block: Block): Instruction | undefined {
    if (!this.places.has(block)) this.places.set(block, block.isPad ? undefined : block.firstNonPhi);
    return this.places.get(block);
  }

  /** The block of the first access, if that is a write which dominates all others. */
  private scopeOf(accesses: readonly Instruction[]): Block | undefined {
    const [first] = accesses;
    if (first.is('load') || !this.dominators.isReachable(first.block)) return undefined;
    return accesses.every(({ block }) => this.dominators.dominates(first.block, block)) ? first.block : undefined;
  }

  /** Follows a chain of loads to its end. Only unreachable code can hold a circle. */
  private resolve(load: Value): Value {
    const chain: Value[] = [];
    let value = load;
    for (let next = this.loaded.get(value); next; next = this.loaded.get((value = next))) {
      if (chain.push(value) > this.loaded.size) next = undef(load.type);
    }
    if (chain.length > 1) for (const link of chain) this.loaded.set(link, value);
    return value;
  }

  rewrite({ alloca, accesses, declares }: Slot): void {
    for (const access of accesses) {
      if (access.is('load')) access.replaceAllUsesWith(this.resolve(access));
      else if (access.is('store')) for (const declare of declares) describe(declare, access.value, access);
      access.erase();
    }
    for (const declare of declares) declare.erase();
    if (alloca.isUsed) for (const cast of alloca.users) cast.erase();
    alloca.erase();
  }
}

/** Says that the variable which lived in memory now holds `value`, if its expression means the same for a value. */
function describe(declare: DebugInst, value: Value, before: Instruction): void {
  const { variable, expression, debugLoc: location } = declare;
  const [first] = expression.items;
  const fits = !first || first === 'DW_OP_LLVM_fragment' || (first === 'DW_OP_deref' && expression.items.length === 1);
  if (fits) insertDebugValue({ value, variable, expression, location }, before, !declare.is('call'));
}

/**
 * Promotes allocas of one function that are all `isPromotable`, and returns how many are gone. A slot stays if it would
 * take a phi of images or samplers. Each call sweeps the function, so pass them all at once.
 */
export function promoteAllocas(allocas: readonly AllocaInst[], dominators: DominatorTree): number {
  if (!allocas.length) return 0;
  const promotion = new Promotion(dominators);
  const promoted = collectSlots(allocas).filter((slot) => promotion.plan(slot));
  for (const slot of promoted) promotion.rewrite(slot);
  removeTrivialPhis(promotion.phis, dominators);
  return promoted.length;
}
