/** Finds every access to an `alloca`, as a range of bytes. */
import {
  type AllocaInst,
  type DataLayout,
  gepOffset,
  type Instruction,
  isAggregate,
  isPointerCast,
  type LoadInst,
  memberCount,
  memberType,
  type MemoryTransfer,
  memoryTransferOf,
  numberOf,
  type StoreInst,
  type Type,
} from 'passmill';
import { isScalable, lifetimePointer } from 'passmill/low-level';

/** More members than this are not worth one instruction each. */
export const MAX_PIECES = 128;

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A scalar or vector within a value, and the `extractvalue` path to it. */
export interface Leaf extends Range {
  readonly type: Type;
  readonly path: readonly number[];
}

export interface TypedAccess {
  readonly instruction: LoadInst | StoreInst;
  readonly leaves: readonly Leaf[];
}

export interface BulkAccess extends Range {
  readonly transfer: MemoryTransfer;
  /** The alloca is the source. */
  readonly reads: boolean;
}

export interface Accesses {
  readonly typed: TypedAccess[];
  readonly bulk: BulkAccess[];
  readonly lifetimeMarkers: Instruction[];
  /** The alloca and the pointers made from it, each after the one that it is made from. */
  readonly pointers: Instruction[];
}

function collectLeaves(type: Type, start: number, path: number[], layout: DataLayout, leaves: Leaf[]): boolean {
  if (!isAggregate(type)) return leaves.push({ type, path, start, end: start + layout.storeSize(type) }) <= MAX_PIECES;
  if (memberCount(type) > MAX_PIECES) return false;
  if (!layout.storeSize(type)) return true;
  for (let index = 0; index < memberCount(type); index++) {
    const offset = start + layout.memberOffset(type, index);
    if (!collectLeaves(memberType(type, index)!, offset, [...path, index], layout, leaves)) return false;
  }
  return true;
}

/** Undefined if the address escapes, or an access is volatile, out of bounds or at an offset that is not constant. */
export function findAccesses(alloca: AllocaInst, size: number, layout: DataLayout): Accesses | undefined {
  const found: Accesses = { typed: [], bulk: [], lifetimeMarkers: [], pointers: [alloca] };
  const offsets = [0];
  const transfers = new Set<Instruction>();
  for (const [position, pointer] of found.pointers.entries()) {
    const start = offsets[position];
    const fits = (length: number): boolean => start >= 0 && start + length <= size;
    for (const { user, index } of pointer.uses) {
      if (user.is('load') || (user.is('store') && index === 1)) {
        const type = user.is('load') ? user.type : user.value.type;
        const leaves: Leaf[] = [];
        if (!user.isSimple || isScalable(type) || !fits(layout.storeSize(type))) return undefined;
        if (!collectLeaves(type, start, [], layout, leaves)) return undefined;
        found.typed.push({ instruction: user, leaves });
      } else if (user.type.kind === 'pointer' && (user.opcode === 'getelementptr' || isPointerCast(user))) {
        const added = user.is('getelementptr') ? gepOffset(user, layout) : 0;
        if (added === undefined) return undefined;
        found.pointers.push(user);
        offsets.push(start + added);
      } else if (lifetimePointer(user)) found.lifetimeMarkers.push(user);
      else {
        const transfer = memoryTransferOf(user);
        if (transfer?.size === undefined || transfer.isVolatile || !fits(transfer.size)) return undefined;
        // A copy within the alloca is met twice.
        if (transfers.has(user) || (transfer.byte && numberOf(transfer.byte) === undefined)) return undefined;
        transfers.add(user);
        found.bulk.push({ transfer, reads: index === 1, start, end: start + transfer.size });
      }
    }
  }
  return found;
}
