/**
 * Lowers OpenCL's atomic builtins to GenISA intrinsics, and provides the spin locks with which the others are emulated.
 *   __builtin_IB_atomic_add_global_i32(%p, %v)  ->  GenISA.intatomicrawA64(%p, %p, %v, i32 0)
 *   __builtin_IB_atomic_inc_local_i32(%p)       ->  GenISA.intatomicraw(%p, ptrtoint %p, i32 0, i32 2)
 *   __builtin_IB_get_local_lock()               ->  @spinlock, which each kernel that may use it clears first
 */
import {
  AddressSpace,
  addressSpaceOf,
  Builder,
  type CallInst,
  Constant,
  errorAt,
  type Func,
  type GlobalVariable,
  I32,
  insertIfThen,
  int,
  type Module,
  type ModulePass,
  pass,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { callGenIsa, declareGenIsa } from '../services/index.ts';
import { memoryFence } from './support/barriers.ts';
import { callersOf, callsTo, reachable } from './support/calls.ts';
import { instructionsUsing } from './support/uses.ts';

const BUILTIN = /^__builtin_IB_atomic_([a-z]+)_(global|local)_([iuf])(16|32|64)$/;

/** The hardware's codes for each operation and kind of number: up to 32 bits, and for 64. */
const OPERATIONS: Readonly<Record<string, readonly [number, number]>> = {
  'add i': [0, 25],
  'sub i': [1, 26],
  'inc i': [2, 27],
  'dec i': [3, 28],
  'xchg i': [6, 31],
  'and i': [8, 33],
  'or i': [9, 34],
  'xor i': [10, 35],
  'min i': [11, 36],
  'max i': [12, 37],
  'max u': [13, 38],
  'min u': [14, 39],
  'min f': [16, 16],
  'max f': [17, 17],
  'add f': [19, 21],
  'sub f': [20, 22],
};

/** The intrinsics for 32-bit pointers take the address once more, as an integer. */
function offsetOf(builder: Builder, pointer: Value): Value {
  if (pointer.is('inttoptr') && pointer.source.type === I32) return pointer.source;
  return builder.reinterpret(pointer, I32, 'PtrDstToInt');
}

function lower(call: CallInst): void {
  const [, operation, memory, kind, bits] = BUILTIN.exec(call.callee.name) ?? [];
  const isExchange = operation === 'cmpxchg';
  const code = OPERATIONS[`${operation} ${kind}`]?.[bits === '64' ? 1 : 0];
  const [pointer, first = zero(call.type), second] = call.args;
  if (pointer?.type.kind !== 'pointer' || (isExchange ? !second : code === undefined))
    throw errorAt(call, `${call.callee.name} is not one of IGC's atomic builtins`);
  const space = addressSpaceOf(pointer.type);
  const isWide =
    memory === 'global' && space !== AddressSpace.local && call.module.dataLayout.pointerBits(space) === 64;
  const family = kind === 'f' ? (isExchange ? 'fcmpxchg' : 'float') : isExchange ? 'icmpxchg' : 'int';
  const builder = Builder.before(call).unfolded();
  const args = [pointer, isWide ? pointer : offsetOf(builder, pointer), first, isExchange ? second : int(I32, code)];
  const [name, params] = [`${family}atomicraw${isWide ? 'A64' : ''}`, args.map((arg) => arg.type)];
  call.replaceWith(
    builder.call(declareGenIsa(call.module, name, call.type, params, isWide ? undefined : I32), args, call.name),
  );
}

function provideLock(module: Module, memory: 'local' | 'global'): GlobalVariable | undefined {
  const calls = callsTo(module, `__builtin_IB_get_${memory}_lock`);
  if (!calls.length) return undefined;
  const lock = module.addVariable('spinlock', I32, { initializer: zero(I32), addressSpace: AddressSpace[memory] });
  for (const call of calls) call.replaceWith(Builder.before(call).reinterpret(lock, call.type));
  return lock;
}

/** Local memory starts with any content, so the first work-item clears the lock while the others wait. */
function clearLock(kernel: Func, lock: GlobalVariable): void {
  const first = kernel.entry.first!;
  const builder = Builder.before(first);
  const [x, y, z] = [...'xyz'].map((axis) => builder.callNamed(`__builtin_IB_get_local_id_${axis}`, I32, []));
  const isFirstItem = builder.icmp('eq', builder.or(builder.or(x, y), z), 0);
  const names = { ifTrue: 'init_spinlock_var.start', tail: 'init_spinlock_var.end' };
  const { ifTrue, tail } = insertIfThen(isFirstItem, first, names);
  Builder.atEnd(ifTrue).store(zero(I32), lock);
  const after = Builder.atStart(tail);
  memoryFence(after, { invalidatesL1: true });
  callGenIsa(after, 'threadgroupbarrier', VOID, []);
  // An alloca outside the entry block would count as one of varying size.
  for (const slot of tail) if (slot.is('alloca') && slot.count instanceof Constant) slot.insertBefore(x);
}

@pass({ name: 'igc-resolve-atomics', summary: 'Lower atomic builtins to GenISA intrinsics', role: 'lowering' })
export class ResolveAtomics implements ModulePass {
  runOnModule(module: Module): void {
    const localLock = provideLock(module, 'local');
    provideLock(module, 'global');
    callsTo(module, /^__builtin_IB_atomic_/).forEach(lower);
    if (!localLock) return;
    const users = instructionsUsing(localLock).map((user) => user.func!);
    for (const fn of reachable(users, callersOf)) if (fn.isKernel) clearLock(fn, localLock);
  }
}
