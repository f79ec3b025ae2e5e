/**
 * Reads a constant in place of a stack slot that only ever holds a copy of it. Clang makes such a copy of each
 * initialized local array, and on a GPU it costs scratch memory in every lane.
 *
 *     %a = alloca [4 x float]
 *     call void @llvm.memcpy(ptr %a, ptr addrspace(2) @table, i64 16, i1 false)
 *     %p = getelementptr float, ptr %a, i64 %i    ->    %p = getelementptr float, ptr addrspace(2) @table, i64 %i
 */
import {
  addressSpaceOf,
  type AllocaInst,
  Builder,
  CFG,
  Constant,
  type Func,
  type FunctionPass,
  GlobalVariable,
  type Instruction,
  memoryTransferOf,
  pass,
  stripPointerCasts,
  type Use,
  type Value,
} from 'passmill';
import { lifetimePointer, objectExtent } from 'passmill/low-level';
import { copyInSpace, isPlainAddress, setAddress } from './pointer-spaces.ts';
import { slotsIn } from './slots.ts';

interface Copy {
  readonly original: GlobalVariable;
  /** The slot, then the pointers made from it, each after the one that it is made from. */
  readonly pointers: Instruction[];
  readonly reads: Use<Instruction>[];
  /** The copy and the lifetime markers. */
  readonly obsolete: Instruction[];
}

/** A read that comes before the copy yields undef, so it may as well see the constant. */
function findCopy(slot: AllocaInst): Copy | undefined {
  const layout = slot.module.dataLayout;
  const extent = objectExtent(slot, layout);
  const found: Omit<Copy, 'original'> = { pointers: [slot], reads: [], obsolete: [] };
  let original: GlobalVariable | undefined;
  for (const pointer of found.pointers) {
    for (const use of pointer.uses) {
      const { user, index } = use;
      const transfer = memoryTransferOf(user);
      if (user.is('getelementptr', 'bitcast') && user.type.kind === 'pointer') found.pointers.push(user);
      else if (lifetimePointer(user)) found.obsolete.push(user);
      else if (!isPlainAddress(use)) return undefined;
      else if (user.is('load') || (transfer && index === 1)) found.reads.push(use);
      else {
        const source = transfer?.source instanceof Constant ? stripPointerCasts(transfer.source) : undefined;
        if (original || !(source instanceof GlobalVariable) || !source.constantValue) return undefined;
        if (!extent || stripPointerCasts(pointer) !== slot || transfer?.size !== extent.size) return undefined;
        original = source;
        found.obsolete.push(user);
      }
    }
  }
  const offered = original && objectExtent(original, layout);
  return original && offered!.size >= extent!.size && offered!.align >= extent!.align
    ? { ...found, original }
    : undefined;
}

@pass({
  name: 'memcpyopt',
  summary: 'Read constants in place of their copies on the stack',
  preserves: [CFG],
  role: 'optimization',
})
export class MemcpyOpt implements FunctionPass {
  run(fn: Func): void {
    for (const slot of slotsIn(fn)) {
      const copy = findCopy(slot);
      if (!copy) continue;
      const { original, pointers, reads, obsolete } = copy;
      const moved = new Map<Value, Value>([[slot, Builder.before(slot).pointerTo(slot.allocatedType, original)]]);
      for (const pointer of pointers.slice(1)) {
        const operands = pointer.operands.with(0, moved.get(pointer.operands[0])!);
        moved.set(pointer, copyInSpace(pointer, operands, addressSpaceOf(original.type)));
      }
      for (const read of reads) setAddress(read, moved.get(read.user.operands[read.index])!);
      for (const instruction of [...obsolete, ...pointers.toReversed()]) instruction.erase();
    }
  }
}
