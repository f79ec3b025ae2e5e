/** Turns stack slots that are only loaded and stored whole into SSA values. */
import type { DominatorTree } from '../analysis/dominator-tree.ts';
import { Handles } from '../analysis/handles.ts';
import { lifetimePointer } from '../analysis/memory-location.ts';
import type { Block } from '../ir/block.ts';
import { Constant, numberOf, undef } from '../ir/constants.ts';
import { Instruction } from '../ir/instruction.ts';
import { Flag } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import type { AllocaInst, DebugInst, PhiInst, StoreInst } from '../ir/views.ts';
import { insertDebugValue } from './debug-values.ts';
import { removeTrivialPhis, SsaUpdater } from './ssa-updater.ts';

export const isLifetimeMarker = (instruction: Instruction): boolean => lifetimePointer(instruction) !== undefined;

const isSameAddress = (user: Instruction): boolean =>
  user.is('bitcast', 'addrspacecast') ||
  (user.is('getelementptr') && user.indices.every((index) => index instanceof Constant && index.isZero));

function keepsPromotable(user: Instruction, index: number): boolean {
  if (!user.is('load', 'store'))
    return isLifetimeMarker(user) || (isSameAddress(user) && user.users.every(isLifetimeMarker));
  const accessed = user.is('load') ? user : index === 1 ? user.operands[0] : undefined;
  return (
    accessed !== undefined &&
    accessed.type === (user.pointer as AllocaInst).allocatedType &&
    !user.hasFlag(Flag.volatile)
  );
}

/** Whether the slot is only loaded and stored with its own type, apart from lifetime markers. */
export function isPromotable(alloca: AllocaInst): boolean {
  return numberOf(alloca.count) === 1 && !alloca.flags && alloca.everyUse(keepsPromotable);
}

interface Slot {
  readonly alloca: AllocaInst;
  /** Loads, stores and lifetime markers, in the order of the function. */
  readonly accesses: Instruction[];
  declares: readonly DebugInst[];
}

const isInMetadata = (value: Value): boolean => value.wrappers !== undefined;

const NO_DECLARES: readonly DebugInst[] = [];

/** The address that a load, a store or a lifetime marker is about. */
function addressIn(instruction: Instruction): Value | undefined {
  if (instruction.is('load', 'store')) return instruction.pointer;
  const pointer = lifetimePointer(instruction);
  return pointer instanceof Instruction && isSameAddress(pointer) ? pointer.operands[0] : pointer;
}

/** One sweep over the function finds the accesses of all slots in order, and the debug variables that live there. */
function collectSlots(allocas: readonly AllocaInst[]): Slot[] {
  const slots = allocas.map((alloca): Slot => ({ alloca, accesses: [], declares: NO_DECLARES }));
  const slotAt = new Map<Value | undefined, Slot>();
  for (let index = 0; index < slots.length; index++) slotAt.set(allocas[index], slots[index]);
  const hasVariables = allocas.some(isInMetadata);
  for (let block: Block | undefined = allocas[0].func!.entry; block; block = block.next) {
    for (let instruction = block.first; instruction; instruction = instruction.next) {
      const address = addressIn(instruction);
      if (address) slotAt.get(address)?.accesses.push(instruction);
      else if (hasVariables && instruction.isDebug() && instruction.debugKind === 'dbg_declare') {
        const slot = slotAt.get(instruction.described);
        if (slot?.declares === NO_DECLARES) slot.declares = [instruction];
        else if (slot) (slot.declares as DebugInst[]).push(instruction);
      }
    }
  }
  return slots;
}

const writtenBy = (write: Instruction, alloca: AllocaInst): Value =>
  write.is('store') ? write.operands[0] : undef(alloca.allocatedType);

/** The last store, if all are in one block. */
function finalStore(accesses: readonly Instruction[]): StoreInst | undefined {
  let last: StoreInst | undefined;
  for (let index = 0; index < accesses.length; index++) {
    const access = accesses[index];
    if (!access.is('store')) continue;
    if (last && last.parent !== access.parent) return undefined;
    last = access;
  }
  return last;
}

class Promotion {
  readonly phis: PhiInst[] = [];
  /** What each load reads, which may be another load. */
  private readonly loaded = new Map<Value, Value>();
  private readonly handles = new Handles();
  private readonly places = new Map<Block, Instruction | undefined>();

  constructor(private readonly dominators: DominatorTree) {}

  /** Finds what the loads read. Returns false, with nothing changed, if that takes a phi of images or samplers. */
  plan(slot: Slot): boolean {
    const { alloca, accesses } = slot;
    const store = finalStore(accesses);
    let exposed: Instruction[] | undefined;
    let write: Instruction | undefined;
    for (let index = 0; index < accesses.length; index++) {
      const access = accesses[index];
      if (!access.is('load')) write = access;
      else if (write && write.parent === access.parent) this.loaded.set(access, writtenBy(write, alloca));
      // Most variables are set in one place, ahead of their reads. Those need no phi.
      else if (store && store.parent !== access.parent && this.dominators.dominates(store.block, access.block))
        this.loaded.set(access, store.operands[0]);
      else (exposed ??= []).push(access);
    }
    return !exposed || this.planAcrossBlocks(slot, exposed);
  }

  private planAcrossBlocks({ alloca, accesses, declares }: Slot, exposed: readonly Instruction[]): boolean {
    const updater = new SsaUpdater(alloca.allocatedType, this.dominators, { within: this.scopeOf(accesses) });
    for (const access of accesses) if (!access.is('load')) updater.define(access.block, writtenBy(access, alloca));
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
    const first = accesses[0];
    if (first.is('load') || !this.dominators.isReachable(first.block)) return undefined;
    return accesses.every(({ block }) => this.dominators.dominates(first.block, block)) ? first.block : undefined;
  }

  /** Follows a chain of loads to its end. Only unreachable code can hold a circle. */
  private resolve(load: Value): Value {
    const read = this.loaded.get(load)!;
    if (!read.is('load')) return read;
    const chain: Value[] = [];
    let value = load;
    for (let next = this.loaded.get(value); next; next = this.loaded.get((value = next))) {
      if (chain.push(value) > this.loaded.size) next = undef(load.type);
    }
    if (chain.length > 1) for (const link of chain) this.loaded.set(link, value);
    return value;
  }

  rewrite({ alloca, accesses, declares }: Slot): void {
    if (declares.length) moveToValues(declares, accesses);
    for (let index = 0; index < accesses.length; index++) {
      const access = accesses[index];
      if (access.is('load')) access.replaceAllUsesWith(this.resolve(access));
      access.erase();
    }
    if (alloca.isUsed) for (const cast of alloca.users) cast.erase();
    alloca.erase();
  }
}

function moveToValues(declares: readonly DebugInst[], accesses: readonly Instruction[]): void {
  for (const store of accesses)
    if (store.is('store')) for (const declare of declares) describe(declare, store.value, store);
  for (const declare of declares) declare.erase();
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
  if (promotion.phis.length) removeTrivialPhis(promotion.phis, dominators);
  return promoted.length;
}
