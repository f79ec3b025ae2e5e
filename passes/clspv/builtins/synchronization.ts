/**
 * Lowers atomics, barriers, fences and the sub-group builtins as for an OpenCL device, then says the same in Vulkan's
 * terms: no sequential consistency, constant scopes and orders, and orders that name the memory they are about.
 *
 *   call void @_Z7barrierj(i32 2)   ->   call void @__spirv_ControlBarrier(Workgroup, Workgroup, AcquireRelease | Uniform)
 */
import {
  AddressSpace,
  Builder,
  type CallInst,
  CFG,
  errorAt,
  I32,
  int,
  intType,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  type Value,
  vectorType,
  VOID,
} from 'passmill';
import { ATOMIC } from '../../opencl/builtins/atomics.ts';
import { BARRIER } from '../../opencl/builtins/barriers.ts';
import { GROUP } from '../../opencl/builtins/groups.ts';
import { FENCES, MemoryOrder, MemoryScope } from '../../opencl/builtins/memory-model.ts';
import type { Rewrite, Site } from '../../opencl/builtins/site.ts';
import { replaceNamed, rewriteCalls, spirvCall, spirvFunction } from '../../spirv/dialect.ts';
import { Capability, MemorySemantics, Scope } from '../../spirv/enums.generated.ts';
import { spirvVersion } from '../../spirv/grammar.ts';
import { SpirvTarget } from '../../spirv/target.ts';
import { loadBuiltIn, requireCapability } from '../../vulkan/interface.ts';
import { VulkanTarget } from '../../vulkan/target.ts';
import { addressSpaceBuiltin, spacesOf } from './address-spaces.ts';
import { lanewise, rewriteBuiltins, termsOf } from './rewrite.ts';
import type { Term } from './term.ts';

const [Acquire, Release, AcquireRelease] = [
  MemorySemantics.Acquire,
  MemorySemantics.Release,
  MemorySemantics.AcquireRelease,
];
const ORDER_BITS = Acquire | Release | AcquireRelease | MemorySemantics.SequentiallyConsistent;
/** The strongest order that an instruction can have, where that is not both ways. */
const ONE_WAY: Readonly<Record<string, MemorySemantics>> = {
  AtomicLoad: Acquire,
  AtomicStore: Release,
  AtomicFlagClear: Release,
};

const STRONGEST: Readonly<Record<string, number>> = {
  memory_order: MemoryOrder.SequentiallyConsistent,
  memory_scope: MemoryScope.Device,
};

/** An order or a scope that is only known at run time is taken for the strongest. */
function settleArguments(site: Site): void {
  site.rest().forEach(({ value, source }, at) => {
    if (source.kind === 'named' && source.name in STRONGEST && numberOf(value) === undefined)
      site.args[at] = int(I32, STRONGEST[source.name]);
  });
}

const fence =
  (rewrite: Rewrite): Rewrite =>
  (site) => {
    settleArguments(site);
    if (numberOf(site.args[0]) === undefined) site.args[0] = int(I32, FENCES.fallback);
    return rewrite(site);
  };

/** The atomics of OpenCL 1.x have no scope or order. Programs count on them to order global memory, as in locks. */
const legacyAtomic =
  (rewrite: Rewrite, isComparison: boolean): Rewrite =>
  (site) => {
    const orders = [MemoryOrder.AcquireRelease, MemoryOrder.Acquire].slice(0, isComparison ? 2 : 1);
    site.args.push(...[...orders, MemoryScope.Device].map((value) => int(I32, value)));
    const call = rewrite(site) as CallInst;
    orders.forEach((_, at) => call.setOperand(2 + at, site.b.or(call.args[2 + at], MemorySemantics.UniformMemory)));
    return call;
  };

function atomic(name: string, rewrite: Rewrite): Rewrite {
  if (/^atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)$/.test(name))
    return legacyAtomic(rewrite, name.endsWith('cmpxchg'));
  return (site) => {
    settleArguments(site);
    const spaces = spacesOf(site.args[0]);
    // No other work-group can see local memory.
    if (!name.endsWith('_explicit') && spaces.size === 1 && spaces.has(AddressSpace.local)) {
      const orders = Array<number>(name.includes('compare') ? 2 : 1).fill(MemoryOrder.SequentiallyConsistent);
      site.args.push(...[...orders, MemoryScope.WorkGroup].map((value) => int(I32, value)));
    }
    return rewrite(site);
  };
}

function vulkanSemantics(semantics: number, strongest: MemorySemantics, memory: number): number {
  const order = semantics & ORDER_BITS;
  if (!order || !memory) return MemorySemantics.Relaxed;
  return (
    (order === MemorySemantics.SequentiallyConsistent || strongest !== AcquireRelease ? strongest : order) | memory
  );
}

function adaptScope(call: CallInst, at: number): void {
  const scope = numberOf(call.args[at]);
  // A device is all that Vulkan knows, and it orders nothing within less than a sub-group.
  if (scope === Scope.CrossDevice) call.setOperand(at, int(I32, Scope.Device));
  if (scope === Scope.Invocation) call.setOperand(at, int(I32, Scope.Workgroup));
}

function adaptBarrier(call: CallInst, name: string): void {
  const last = call.argCount - 1;
  const given = numberOf(call.args[last])!;
  const global = given & MemorySemantics.CrossWorkgroupMemory;
  const memory = (given & ~ORDER_BITS & ~global) | (global && MemorySemantics.UniformMemory);
  const semantics = vulkanSemantics(given, AcquireRelease, memory);
  if (!semantics && name === 'MemoryBarrier') return call.erase();
  adaptScope(call, last - 1);
  call.setOperand(last, int(I32, semantics));
}

function adaptAtomic(call: CallInst, name: string): void {
  let memory = numberOf(call.args[2])! & ~ORDER_BITS;
  for (const space of memory ? [] : spacesOf(call.args[0])) {
    if (space !== AddressSpace.local) memory |= MemorySemantics.UniformMemory;
    if (space === AddressSpace.local || space === AddressSpace.generic) memory |= MemorySemantics.WorkgroupMemory;
  }
  adaptScope(call, 1);
  const limits = name === 'AtomicCompareExchange' ? [AcquireRelease, Acquire] : [ONE_WAY[name] ?? AcquireRelease];
  limits.forEach((strongest, at) =>
    call.setOperand(2 + at, int(I32, vulkanSemantics(numberOf(call.args[2 + at])!, strongest, memory))),
  );
  useIntegers(call, name);
}

/** Vulkan has no atomic flags, and moves floats atomically only with an optional feature. */
function useIntegers(call: CallInst, name: string): void {
  const b = Builder.before(call);
  const [common, value] = [call.args.slice(0, 3), call.args[3]];
  if (name === 'AtomicFlagTestAndSet')
    return replaceNamed(call, b.icmp('ne', spirvCall(b, 'AtomicExchange', I32, [...common, 1]), 0));
  const held = (value ?? call).type;
  if (name === 'AtomicFlagClear') spirvCall(b, 'AtomicStore', VOID, [...common, 0]);
  else if (held.kind !== 'float' || name.endsWith('EXT')) return;
  else {
    const bits = intType(held.bits);
    const moved = spirvCall(
      b,
      name,
      call.type === VOID ? VOID : bits,
      value ? [...common, b.reinterpret(value, bits)] : common,
    );
    if (call.type !== VOID) return replaceNamed(call, b.reinterpret(moved, held));
  }
  call.erase();
}

function loadMask(b: Builder, name: string): Value {
  requireCapability(b.module, Capability.GroupNonUniformBallot);
  return loadBuiltIn(b, name, vectorType(I32, 4));
}

@pass({
  name: 'clspv-lower-synchronization',
  summary: 'Lower atomics, barriers, fences and the sub-group builtins',
  inject: [SpirvTarget, VulkanTarget],
  preserves: [CFG],
  role: 'lowering',
})
export class LowerSynchronization implements ModulePass {
  constructor(
    private readonly spirv: SpirvTarget,
    private readonly vulkan: VulkanTarget,
  ) {}

  runOnModule(module: Module): void {
    const known = new Set(module.functions);
    rewriteBuiltins(module, (name) => this.rewriteFor(name));
    for (const fn of module.functions.filter((made) => !known.has(made))) {
      const name = spirvFunction(fn)?.entry.name ?? '';
      if (name.endsWith('Barrier')) rewriteCalls(fn, (call) => adaptBarrier(call, name));
      else if (name.startsWith('Atomic')) rewriteCalls(fn, (call) => adaptAtomic(call, name));
    }
  }

  private rewriteFor(name: string): Rewrite | undefined {
    const [asAtomic, asBarrier] = [ATOMIC, BARRIER].map((family) => family.toSpirv(name, this.spirv));
    if (asAtomic) return atomic(name, asAtomic);
    const rewrite = asBarrier ? fence(asBarrier) : (this.subGroupBuiltin(name) ?? addressSpaceBuiltin(name));
    if (!rewrite || !name.includes('sub_group') || this.vulkan.maxVersion >= spirvVersion(1, 3)) return rewrite;
    return ({ call }) => {
      throw errorAt(call, `${name} needs SPIR-V 1.3 or later: pass -spv-version=1.3`);
    };
  }

  /** Vulkan has only the instructions that let some work-items stay away. */
  private subGroupBuiltin(name: string): Rewrite | undefined {
    const mask = /^get_sub_group_([egl])([qet])_mask$/.exec(name);
    if (mask) return ({ b }) => loadMask(b, `Subgroup${mask[1].toUpperCase()}${mask[2]}Mask`);
    if (/^sub_group_(non_uniform_)?broadcast$/.test(name)) return (site) => this.broadcast(site).value;
    if (!name.startsWith('sub_group_')) return undefined;
    return GROUP.toSpirv(name.replace(/(?<=^sub_group_)(?=all$|any$|reduce_|scan_)/, 'non_uniform_'), this.spirv);
  }

  private broadcast(site: Site): Term {
    const lane = site.args[1];
    const takesLane = numberOf(lane) !== undefined || this.vulkan.maxVersion >= spirvVersion(1, 5);
    const instruction = takesLane ? 'GroupNonUniformBroadcast' : 'GroupNonUniformShuffle';
    const [data] = termsOf(site);
    return lanewise((x) => x.wrap(site.spirv(instruction, [Scope.Subgroup, x.value, lane], x.type)), [data]);
  }
}
