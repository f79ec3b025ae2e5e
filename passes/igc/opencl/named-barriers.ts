/**
 * Lowers the barriers of `cl_khr_subgroup_named_barrier`: to the hardware's where it has them, and else to builtins
 * that count in local memory.
 *   %b = named_barrier_init(%n); work_group_named_barrier(%b, flags)
 *     ->  memoryfence; threadgroupnamedbarriers.signal(id, 0, %n, %n); threadgroupnamedbarriers.wait(id)
 *     ->  OpNamedBarrierInitialize(%n, @NamedBarrierArray, @NamedBarrierID); OpMemoryNamedBarrierWrapperOCL(%b, flags)
 */
import {
  AddressSpace,
  arrayType,
  Builder,
  type CallInst,
  errorAt,
  I16,
  I32,
  I64,
  I8,
  int,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  poison,
  structType,
  type Type,
  type Value,
  VOID,
  zero,
} from 'passmill';
import { callGenIsa, IgcMetadata, Platform } from '../services/index.ts';
import { memoryFence } from './support/barriers.ts';
import { callsTo, functionsNamed } from './support/calls.ts';
import { onlyStoredValue } from './support/uses.ts';

const INIT = '_Z18named_barrier_initi';
const WAIT = /^_Z24work_group_named_barrierPU3AS314__namedBarrierj(12memory_scope)?$/;
const LIMITS = { hardware: 32, emulated: 8 };
const GLOBAL_MEMORY_FENCE = 2;
const PRODUCER_AND_CONSUMER = 0;

function emulate(module: Module, inits: readonly CallInst[], waits: readonly CallInst[]): void {
  const local = (name: string, type: Type): Value =>
    module.addVariable(name, type, { initializer: zero(type), addressSpace: AddressSpace.local, linkage: 'internal' });
  const { type } = inits[0];
  const state = (type.kind === 'pointer' && type.pointee) || structType([I32, I32, I32]);
  const statesType = arrayType(state, LIMITS.emulated);
  const [states, nextId] = [local('NamedBarrierArray', statesType), local('NamedBarrierID', I32)];
  for (const call of inits) {
    const builder = Builder.before(call).unfolded();
    const first = builder.create('bitcast', call.type, [builder.gep(statesType, states, [int(I64, 0), 0])]);
    const name = '__builtin_spirv_OpNamedBarrierInitialize_i32_p3__namedBarrier_p3i32';
    call.replaceWith(builder.callNamed(name, call.type, [call.args[0], first, nextId]));
  }
  for (const call of waits) {
    const name = `__builtin_spirv_OpMemoryNamedBarrierWrapperOCL_p3__namedBarrier${'_i32'.repeat(call.argCount - 1)}`;
    call.replaceWith(Builder.before(call).callNamed(name, call.type, call.args));
  }
}

function useHardware(inits: readonly CallInst[], waits: readonly CallInst[]): void {
  for (const call of waits) {
    const [barrier, flags] = call.args;
    const init = inits.find((made) => made === (onlyStoredValue(barrier) ?? barrier));
    if (!init) throw errorAt(call, 'cannot tell which named_barrier_init made this barrier');
    // Id 0 is the work-group's own barrier.
    const id = int(I8, inits.indexOf(init) + 1);
    const builder = Builder.before(call);
    memoryFence(builder, { isGlobal: ((numberOf(flags) ?? GLOBAL_MEMORY_FENCE) & GLOBAL_MEMORY_FENCE) !== 0 });
    const count = builder.resize(init.args[0], I8);
    callGenIsa(builder, 'threadgroupnamedbarriers.signal', VOID, [id, int(I16, PRODUCER_AND_CONSUMER), count, count]);
    call.replaceWith(callGenIsa(builder, 'threadgroupnamedbarriers.wait', VOID, [id]));
  }
  for (const call of inits) call.replaceWith(poison(call.type));
}

@pass({
  name: 'igc-named-barriers-resolution',
  summary: 'Lower named barriers',
  role: 'lowering',
  inject: [IgcMetadata, Platform],
})
export class NamedBarriersResolution implements ModulePass {
  constructor(
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
  ) {}

  runOnModule(module: Module): void {
    const [inits, waits] = [callsTo(module, INIT), callsTo(module, WAIT)];
    if (!inits.length) return;
    const { hasNamedBarriers } = this.platform;
    const limit = hasNamedBarriers ? LIMITS.hardware : LIMITS.emulated;
    if (inits.length > limit) throw errorAt(inits[limit], `this platform has only ${limit} named barriers`);
    if (hasNamedBarriers) {
      useHardware(inits, waits);
      this.metadata.module.NBarrierCnt = inits.length;
    } else emulate(module, inits, waits);
    for (const fn of [INIT, WAIT].flatMap((name) => functionsNamed(module, name))) if (!fn.isUsed) fn.erase();
  }
}
