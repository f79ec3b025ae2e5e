/** Barriers and fences. */
import { numberOf, type Value } from 'passmill';
import { Scope } from '../../spirv/enums.generated.ts';
import { FENCES, MemoryOrder, MemoryScope, ORDERS, SCOPES, toOpenclValue, toSpirvValue } from './memory-model.ts';
import { type Family, type Rewrite, rowOf, type Site, typed } from './site.ts';

const BARRIERS: Readonly<Record<string, { execution: Scope; memory: MemoryScope }>> = {
  barrier: { execution: Scope.Workgroup, memory: MemoryScope.WorkGroup },
  work_group_barrier: { execution: Scope.Workgroup, memory: MemoryScope.WorkGroup },
  sub_group_barrier: { execution: Scope.Subgroup, memory: MemoryScope.SubGroup },
};

/** The two halves of Intel's split barrier. */
const SPLIT_BARRIERS = [
  { name: 'intel_work_group_barrier_arrive', instruction: 'ControlBarrierArriveINTEL', order: MemoryOrder.Release },
  { name: 'intel_work_group_barrier_wait', instruction: 'ControlBarrierWaitINTEL', order: MemoryOrder.Acquire },
];

const FENCE_ORDERS: Readonly<Record<string, MemoryOrder>> = {
  mem_fence: MemoryOrder.AcquireRelease,
  read_mem_fence: MemoryOrder.Acquire,
  write_mem_fence: MemoryOrder.Release,
  atomic_work_item_fence: MemoryOrder.SequentiallyConsistent,
};

const semantics = ({ b }: Site, flags: Value, order: Value | MemoryOrder): Value =>
  b.or(toSpirvValue(b, FENCES, flags), toSpirvValue(b, ORDERS, order));

const fromControlBarrier =
  (hasScopes: boolean, splitName?: string): Rewrite =>
  (site) => {
    const { b } = site;
    const [execution, memory, fenced] = site.args;
    const isSubgroup = numberOf(execution) === Scope.Subgroup;
    if (splitName && isSubgroup) return undefined;
    const scope = hasScopes || isSubgroup ? [typed(toOpenclValue(b, SCOPES, memory), 'memory_scope')] : [];
    const name = splitName ?? (isSubgroup ? 'sub_group_barrier' : hasScopes ? 'work_group_barrier' : 'barrier');
    return site.opencl(name, [typed(toOpenclValue(b, FENCES, fenced), 'uint'), ...scope]);
  };

const fromMemoryBarrier =
  (hasScopes: boolean): Rewrite =>
  (site) => {
    const { b } = site;
    const [memory, fenced] = site.args;
    if (!hasScopes) return site.opencl('mem_fence', [typed(toOpenclValue(b, FENCES, fenced), 'uint')]);
    const [scope, flags, order] = [
      toOpenclValue(b, SCOPES, memory),
      toOpenclValue(b, FENCES, fenced),
      toOpenclValue(b, ORDERS, fenced),
    ];
    return site.opencl('atomic_work_item_fence', [
      typed(flags, 'uint'),
      typed(order, 'memory_order'),
      typed(scope, 'memory_scope'),
    ]);
  };

export const BARRIER: Family = {
  toSpirv(name, target) {
    const half = SPLIT_BARRIERS.find((known) => known.name === name);
    if (half && target.allowsExtension('SPV_INTEL_split_barrier')) {
      return (site) => {
        const [flags, scope = MemoryScope.WorkGroup] = site.args;
        return site.spirv(half.instruction, [
          Scope.Workgroup,
          toSpirvValue(site.b, SCOPES, scope),
          semantics(site, flags, half.order),
        ]);
      };
    }
    const [barrier, order] = [rowOf(BARRIERS, name), rowOf(FENCE_ORDERS, name)];
    if (barrier) {
      return (site) => {
        const [flags, scope = barrier.memory] = site.args;
        const ordering = numberOf(flags) === 0 ? MemoryOrder.Relaxed : MemoryOrder.SequentiallyConsistent;
        return site.spirv('ControlBarrier', [
          barrier.execution,
          toSpirvValue(site.b, SCOPES, scope),
          semantics(site, flags, ordering),
        ]);
      };
    }
    if (order === undefined) return undefined;
    return (site) => {
      const [flags, ordering = order, scope = MemoryScope.WorkGroup] = site.args;
      return site.spirv('MemoryBarrier', [toSpirvValue(site.b, SCOPES, scope), semantics(site, flags, ordering)]);
    };
  },

  toOpencl({ entry: { name } }, version) {
    const half = SPLIT_BARRIERS.find(({ instruction }) => instruction === name);
    if (name === 'ControlBarrier' || half) return fromControlBarrier(version !== 'CL1.2', half?.name);
    return name === 'MemoryBarrier' ? fromMemoryBarrier(version !== 'CL1.2') : undefined;
  },
};
