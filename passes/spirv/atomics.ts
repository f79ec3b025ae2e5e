/**
 * Turns LLVM's atomic instructions into SPIR-V's. An operation that SPIR-V or the target lacks becomes a loop around
 * a compare-and-exchange.
 *
 *   atomicrmw add ptr %p, i32 1 syncscope("workgroup") monotonic   ->   call @__spirv_AtomicIAdd(%p, 2, 0, 1)
 */
import {
  type Atomic,
  type AtomicOperation,
  type AtomicOrdering,
  type AtomicRmwInst,
  Builder,
  type CmpXchgInst,
  type Func,
  type FunctionPass,
  type Instruction,
  int,
  intType,
  type LoadInst,
  type OptionsOf,
  pass,
  splitBlock,
  type Type,
  undef,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { Form } from 'passmill/low-level';
import { instructionsWhere, replaceNamed, spirvCall } from './dialect.ts';
import { MemorySemantics, Scope } from './enums.generated.ts';
import { ShaderOptions, SpirvTarget } from './target.ts';

const SCOPES: Readonly<Record<string, Scope>> = {
  singlethread: Scope.Invocation,
  work_item: Scope.Invocation,
  subgroup: Scope.Subgroup,
  sub_group: Scope.Subgroup,
  workgroup: Scope.Workgroup,
  work_group: Scope.Workgroup,
  device: Scope.Device,
};

const ORDERS: Readonly<Record<AtomicOrdering, MemorySemantics>> = {
  unordered: MemorySemantics.Relaxed,
  monotonic: MemorySemantics.Relaxed,
  acquire: MemorySemantics.Acquire,
  release: MemorySemantics.Release,
  acq_rel: MemorySemantics.AcquireRelease,
  seq_cst: MemorySemantics.SequentiallyConsistent,
};

/** The instruction for an operation, and the extension that it needs. */
const INSTRUCTIONS: Partial<Record<AtomicOperation, readonly [string, string?]>> = {
  xchg: ['AtomicExchange'],
  add: ['AtomicIAdd'],
  sub: ['AtomicISub'],
  and: ['AtomicAnd'],
  or: ['AtomicOr'],
  xor: ['AtomicXor'],
  max: ['AtomicSMax'],
  min: ['AtomicSMin'],
  umax: ['AtomicUMax'],
  umin: ['AtomicUMin'],
  fadd: ['AtomicFAddEXT', 'SPV_EXT_shader_atomic_float_add'],
  fsub: ['AtomicFAddEXT', 'SPV_EXT_shader_atomic_float_add'],
  fmax: ['AtomicFMaxEXT', 'SPV_EXT_shader_atomic_float_min_max'],
  fmin: ['AtomicFMinEXT', 'SPV_EXT_shader_atomic_float_min_max'],
};

const isAtomic = (inst: Instruction): boolean =>
  inst.info.form === Form.atomic || (inst.is('load', 'store') && inst.atomic !== undefined);

type Update = (b: Builder, old: Value, value: Value) => Value;
const byIntrinsic =
  (name: string): Update =>
  (b, old, value) =>
    b.intrinsic(name, old.type, [old, value]);
/** The new value of an operation that may have to be a loop. */
export const UPDATES: Partial<Record<AtomicOperation, Update>> = {
  nand: (b, old, value) => b.not(b.and(old, value)),
  fadd: (b, old, value) => b.binary('fadd', old, value),
  fsub: (b, old, value) => b.binary('fsub', old, value),
  fmax: byIntrinsic('maxnum'),
  fmin: byIntrinsic('minnum'),
  fmaximum: byIntrinsic('maximum'),
  fminimum: byIntrinsic('minimum'),
  usub_sat: byIntrinsic('usub.sat'),
  usub_cond: (b, old, value) => b.select(b.icmp('uge', old, value), b.sub(old, value), old),
  uinc_wrap: (b, old, value) => b.select(b.icmp('uge', old, value), zero(old.type), b.add(old, 1)),
  udec_wrap: (b, old, value) =>
    b.select(b.or(b.icmp('eq', old, 0), b.icmp('ugt', old, value)), value, b.sub(old, int(old.type, 1))),
};

export const ORDERING_BITS = 0x1e;

/** A compare-exchange that succeeds must be ordered at least as one that fails. LLVM and C++ do not ask for that. */
export function coveringFailure(success: number, failure: number): number {
  if (failure & MemorySemantics.SequentiallyConsistent)
    return (success & ~ORDERING_BITS) | MemorySemantics.SequentiallyConsistent;
  if (!(failure & MemorySemantics.Acquire) || success & ORDERING_BITS & ~MemorySemantics.Release) return success;
  return (
    (success & ~ORDERING_BITS) |
    (success & MemorySemantics.Release ? MemorySemantics.AcquireRelease : MemorySemantics.Acquire)
  );
}

@pass({
  name: 'spirv-lower-atomics',
  summary: "Turn LLVM's atomic instructions into SPIR-V's",
  inject: [SpirvTarget, ShaderOptions],
  role: 'lowering',
})
export class LowerAtomics implements FunctionPass {
  constructor(
    private readonly target: SpirvTarget,
    private readonly options: OptionsOf<typeof ShaderOptions>,
  ) {}

  run(fn: Func): void {
    for (const inst of instructionsWhere<LoadInst>(fn, isAtomic)) {
      const replacement = this.lower(inst, inst.atomic!, Builder.before(inst));
      if (replacement) replaceNamed(inst, replacement);
    }
  }

  private lower(inst: Instruction, atomic: Atomic, b: Builder): Value | undefined {
    if (inst.is('cmpxchg')) return this.compareExchange(b, inst);
    if (inst.is('atomicrmw')) return this.readModifyWrite(b, inst);
    const scope = this.scope(atomic);
    if (inst.is('load')) {
      const semantics = this.semantics(atomic.ordering, MemorySemantics.Acquire);
      return b.reinterpret(
        spirvCall(b, 'AtomicLoad', this.heldType(b, inst.type), [inst.pointer, scope, semantics]),
        inst.type,
      );
    }
    if (inst.is('store')) {
      const semantics = this.semantics(atomic.ordering, MemorySemantics.Release);
      return spirvCall(b, 'AtomicStore', VOID, [
        inst.pointer,
        scope,
        semantics,
        b.reinterpret(inst.value, this.heldType(b, inst.value.type)),
      ]);
    }
    const memory = this.options.shader ? 0 : MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory;
    return spirvCall(b, 'MemoryBarrier', VOID, [scope, this.semantics(atomic.ordering) | memory]);
  }

  /** SPIR-V's atomics work on numbers, so a pointer is held in an integer. In Vulkan so is a float, which needs a feature. */
  private heldType(b: Builder, type: Type): Type {
    if (type.kind === 'pointer') return b.module.dataLayout.intPointerType(type);
    return this.options.shader ? intType(type.bits) : type;
  }

  private scope({ scope }: Atomic): Scope {
    // Vulkan allows no ordering in the scope of one thread.
    if (this.options.shader && SCOPES[scope] === Scope.Invocation) return Scope.Workgroup;
    return SCOPES[scope] ?? (this.options.shader ? Scope.Device : Scope.CrossDevice);
  }

  /** Vulkan has no sequential consistency, and wants to be told which memory an ordering is about. */
  private semantics(ordering: AtomicOrdering, strongest = MemorySemantics.AcquireRelease): number {
    const order = ORDERS[ordering];
    if (!this.options.shader || !order) return order;
    return (
      (ordering === 'seq_cst' ? strongest : order) | MemorySemantics.UniformMemory | MemorySemantics.WorkgroupMemory
    );
  }

  private exchangeIfEqual(b: Builder, pointer: Value, expected: Value, desired: Value, atomic: Atomic): Value {
    const { failureOrdering = 'monotonic' } = atomic;
    const failure = this.semantics(failureOrdering, MemorySemantics.Acquire);
    // A shader's semantics name their memories, unless they are relaxed.
    const ordering = this.options.shader && failureOrdering !== 'monotonic' ? 'acq_rel' : atomic.ordering;
    return spirvCall(b, 'AtomicCompareExchange', expected.type, [
      pointer,
      this.scope(atomic),
      coveringFailure(this.semantics(ordering), failure),
      failure,
      desired,
      expected,
    ]);
  }

  private compareExchange(b: Builder, inst: CmpXchgInst): Value {
    const [expected, desired] = inst.operands
      .slice(1)
      .map((value) => b.reinterpret(value, this.heldType(b, value.type)));
    const old = this.exchangeIfEqual(b, inst.pointer, expected, desired, inst.atomic);
    const succeeded = b.icmp('eq', old, expected);
    return b.insertValue(b.insertValue(undef(inst.type), b.reinterpret(old, inst.value.type), 0), succeeded, 1);
  }

  private readModifyWrite(b: Builder, inst: AtomicRmwInst): Value {
    const { pointer, atomic, type } = inst;
    const [name, extension] = INSTRUCTIONS[atomic.operation!] ?? [];
    if (!name || (extension && (type.kind === 'vector' || !this.target.allowsExtension(extension))))
      return this.loop(inst);
    const value =
      atomic.operation === 'fsub'
        ? b.fneg(inst.value)
        : b.reinterpret(inst.value, extension ? type : this.heldType(b, type));
    return b.reinterpret(
      spirvCall(b, name, value.type, [pointer, this.scope(atomic), this.semantics(atomic.ordering), value]),
      type,
    );
  }

  private loop(inst: AtomicRmwInst): Value {
    const { pointer, atomic, type } = inst;
    const bits = intType(type.bits);
    const head = inst.block;
    const first = spirvCall(Builder.before(inst), 'AtomicLoad', bits, [
      pointer,
      this.scope(atomic),
      MemorySemantics.Relaxed,
    ]);
    const done = splitBlock(inst, 'atomic.done');
    const retry = head.parent!.addBlock('atomic.retry', done);
    head.last!.setOperands([retry]);

    const b = Builder.atEnd(retry);
    b.debugLoc = inst.debugLoc;
    const expected = b.phi(bits, [[first, head]]);
    const old = b.reinterpret(expected, type);
    const found = this.exchangeIfEqual(
      b,
      pointer,
      expected,
      b.reinterpret(UPDATES[atomic.operation!]!(b, old, inst.value), bits),
      atomic,
    );
    expected.addIncoming(found, retry);
    b.condBr(b.icmp('eq', found, expected), done, retry);
    return old;
  }
}
