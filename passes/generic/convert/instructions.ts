/** Converts flags, and the instructions and atomic operations that the version lacks. */
import {
  type AtomicOrdering,
  type AtomicRmwInst,
  Builder,
  FAST_MATH,
  type Instruction,
  intType,
  type Module,
  splitBlock,
} from 'passmill';
import { flagsSince, type OpcodeInfo } from 'passmill/low-level';
import { UPDATES } from '../../spirv/atomics.ts';
import { replaceNamed } from '../../spirv/dialect.ts';
import { versionTable } from './versions.ts';

const OPERATIONS_SINCE = versionTable({
  15: 'fmax fmin',
  16: 'uinc_wrap udec_wrap',
  20: 'usub_cond usub_sat',
  21: 'fmaximum fminimum',
});
/** A failed exchange stores nothing, so it cannot release. */
const ON_FAILURE: Partial<Record<AtomicOrdering, AtomicOrdering>> = { release: 'monotonic', acq_rel: 'acquire' };

/** Flags only promise something, so those that the version lacks can go. */
export function flagsFor(info: OpcodeInfo, flags: number, version: number): number {
  for (let rest = flags; rest; rest &= rest - 1) if (flagsSince(info, rest & -rest) > version) flags &= ~(rest & -rest);
  return flags;
}

/** Tries to store the updated value until no other thread has come between. */
function expandToLoop(rmw: AtomicRmwInst): void {
  const { pointer, type, align, flags, block: head } = rmw;
  const { ordering, scope, operation } = rmw.atomic;
  const bits = intType(type.bits);
  const before = Builder.before(rmw);
  const address = before.pointerTo(bits, pointer);
  const first = before.load(bits, address, {
    align: align || type.bits / 8,
    flags,
    atomic: { ordering: 'monotonic', scope },
  });
  const done = splitBlock(rmw, 'atomic.done');
  const retry = head.parent!.addBlock('atomic.retry', done);
  head.last!.setOperands([retry]);

  const b = Builder.atEnd(retry);
  b.debugLoc = rmw.debugLoc;
  const expected = b.phi(bits, [[first, head]]);
  const old = b.reinterpret(expected, type);
  const updated = b.reinterpret(UPDATES[operation!]!(b, old, rmw.value), bits);
  const atomic = { ordering, scope, failureOrdering: ON_FAILURE[ordering] ?? ordering };
  const exchange = b.cmpxchg(address, expected, updated, atomic, { align: first.align, flags });
  expected.addIncoming(b.extractValue(exchange, 0), retry);
  b.condBr(b.extractValue(exchange, 1), done, retry);
  replaceNamed(rmw, old);
}

function exchangeAsInteger(rmw: AtomicRmwInst): void {
  const { type, align, flags, atomic } = rmw;
  const b = Builder.before(rmw);
  const bits = b.module.dataLayout.intPointerType(type);
  const old = b.atomicRmw(b.pointerTo(bits, rmw.pointer), b.reinterpret(rmw.value, bits), atomic, { align, flags });
  replaceNamed(rmw, b.reinterpret(old, type));
}

function convert(inst: Instruction, version: number): void {
  inst.flags = flagsFor(inst.info, inst.flags, version);
  if (inst.type.kind === 'struct' && version < 20) inst.flags &= ~FAST_MATH;
  if (inst.is('ptrtoaddr') && version < 22)
    replaceNamed(inst, Builder.before(inst).cast('ptrtoint', inst.source, inst.type));
  if (!inst.is('atomicrmw')) return;
  const since = Math.max(OPERATIONS_SINCE.get(inst.atomic.operation!) ?? 0, inst.type.kind === 'vector' ? 19 : 0);
  if (since > version) expandToLoop(inst);
  else if (inst.type.kind === 'pointer' && version < 15) exchangeAsInteger(inst);
}

export function convertInstructions(module: Module, version: number): void {
  // Backwards, so that splitting a block never moves what was split before.
  for (const fn of module.definitions) for (const inst of fn.instructions.reverse()) convert(inst, version);
}
