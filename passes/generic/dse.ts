/**
 * Dead store elimination. It removes a write that a later one in its block covers before anything may read it, a write
 * to a stack slot whose life then ends, and every stack slot that is written but never read.
 *
 *     store i32 1, ptr %p
 *     store i32 2, ptr %p    ->    store i32 2, ptr %p
 */
import {
  Aliases,
  type AliasInfo,
  type AllocaInst,
  type Analysis,
  type Block,
  CFG,
  eraseIfDead,
  type Func,
  type FunctionPass,
  type Instruction,
  locationOf,
  type MemoryLocation,
  memoryTransferOf,
  numberOf,
  pass,
  stripPointerCasts,
  underlyingObject,
  type Value,
} from 'passmill';
import { Access, callReturns, Form, lifetimePointer, memoryAccess, objectExtent } from 'passmill/low-level';
import { slotsIn } from './slots.ts';

/** How many of the nearest later writes are kept in mind. */
const MAX_LATER_WRITES = 24;

/** What a plain store, copy or fill writes. */
function plainWrite(instruction: Instruction): MemoryLocation | undefined {
  if (instruction.is('store'))
    return instruction.isSimple ? locationOf(instruction, instruction.module.dataLayout) : undefined;
  const transfer = memoryTransferOf(instruction);
  return transfer && !transfer.isVolatile ? { pointer: transfer.destination, size: transfer.size } : undefined;
}

function hasPlainWrite(block: Block): boolean {
  for (let instruction = block.first; instruction; instruction = instruction.next)
    if (instruction.is('store') || memoryTransferOf(instruction)) return true;
  return false;
}

/** The writes and lifetime markers of a slot, if nothing else uses it. */
function onlyWrites(alloca: AllocaInst): Instruction[] | undefined {
  const writes: Instruction[] = [];
  const pointers: Instruction[] = [alloca];
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses) {
      if (['getelementptr', 'bitcast', 'addrspacecast'].includes(user.opcode)) pointers.push(user);
      else if (lifetimePointer(user) || (plainWrite(user) && index === (user.opcode === 'store' ? 1 : 0)))
        writes.push(user);
      else return undefined;
    }
  }
  return writes;
}

/** Whether someone else may look at memory here: another thread, or the handler of an exception. */
const mayPublish = (instruction: Instruction): boolean =>
  instruction.isCall()
    ? !callReturns(instruction) && !instruction.isDebug()
    : instruction.info.form === Form.atomic || (instruction.is('load', 'store') && !instruction.isSimple);

function findCovered(block: Block, aliases: AliasInfo, dead: Instruction[]): void {
  // Locations that nothing reads before they are written or die. One without a size is a whole slot.
  let doomed: MemoryLocation[] = [];
  const isCovered = ({ pointer, size }: MemoryLocation): boolean =>
    doomed.some((later) => {
      if (later.size === undefined) return underlyingObject(pointer) === later.pointer;
      const distance = aliases.distance(later.pointer, pointer);
      return distance !== undefined && size !== undefined && distance >= 0 && distance + size <= later.size;
    });
  for (let instruction = block.last; instruction; instruction = instruction.prev) {
    const current = instruction;
    const marked = lifetimePointer(current);
    if (marked) {
      const slot = stripPointerCasts(marked);
      if (
        slot.is('alloca') &&
        current.isCall() &&
        current.callee.name.startsWith('llvm.lifetime.end') &&
        coversSlot(current, slot)
      )
        doomed.push({ pointer: slot, size: undefined });
    } else if (memoryAccess(current) || mayPublish(current)) {
      const written = plainWrite(current);
      if (written && isCovered(written)) {
        dead.push(current);
        continue;
      }
      if (written?.size !== undefined) doomed.push({ pointer: written.pointer, size: written.size });
      if (mayPublish(current) && !written) doomed = doomed.filter(({ pointer }) => aliases.isPrivate(pointer));
      if (!current.is('store')) doomed = doomed.filter((later) => !(aliases.access(current, later) & Access.read));
    }
    if (doomed.length > MAX_LATER_WRITES) doomed.shift();
  }
}

/** Until LLVM 22 a lifetime marker has a size, which may be that of a part. */
function coversSlot(marker: Instruction, slot: AllocaInst): boolean {
  const size = numberOf(marker.operands[0]);
  const extent = objectExtent(slot, slot.module.dataLayout);
  return size === undefined || (extent !== undefined && size >= extent.size);
}

@pass({
  name: 'dse',
  summary: 'Remove writes that nothing reads',
  inject: [Aliases],
  preserves: [CFG],
  role: 'optimization',
})
export class Dse implements FunctionPass {
  constructor(private readonly aliases: Analysis<AliasInfo>) {}

  run(fn: Func): void {
    const dead = slotsIn(fn).flatMap((slot) => onlyWrites(slot) ?? []);
    for (const block of fn.blocks) if (hasPlainWrite(block)) findCovered(block, this.aliases.of(fn), dead);
    for (const write of dead) write.erase();
    eraseIfDead(dead.flatMap((write): readonly Value[] => write.operands));
  }
}
