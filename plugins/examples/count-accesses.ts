/**
 * An instrumentation pass: makes the program count the loads, stores and atomics that it runs, in the three elements
 * of `@memory_access_counts`. Each block adds its totals once. Private memory, which is mostly registers, is left out.
 *
 *     %x = load i32, ptr addrspace(1) %p        atomicrmw add ptr addrspace(1) @memory_access_counts, i64 2 monotonic
 *     %y = load i32, ptr addrspace(1) %q   ->   %x = load i32, ptr addrspace(1) %p
 *                                               %y = load i32, ptr addrspace(1) %q
 */
import {
  addressSpaceOf,
  arrayType,
  Builder,
  CFG,
  definePlugin,
  errorAt,
  type Func,
  type FunctionPass,
  type GlobalVariable,
  I64,
  int,
  type Module,
  type Opcode,
  pass,
  Statistics,
  zero,
} from 'passmill';

const NAME = 'memory_access_counts';
const COUNTERS = arrayType(I64, 3);
const GLOBAL_MEMORY = 1;
const COUNTER_OF: Partial<Record<Opcode, number>> = { load: 0, store: 1, atomicrmw: 2, cmpxchg: 2 };

@pass({
  name: 'count-accesses',
  summary: 'Counts memory accesses at run time',
  inject: [Statistics],
  preserves: [CFG],
})
export class CountAccesses implements FunctionPass {
  private counters: GlobalVariable | undefined;

  constructor(private readonly statistics: Statistics) {}

  run(fn: Func): void {
    const privateMemory = fn.module.dataLayout.allocaAddressSpace;
    for (const block of fn.blocks) {
      const totals = [0, 0, 0];
      for (const access of block) {
        if (!access.is('load', 'store', 'atomicrmw', 'cmpxchg')) continue;
        if (addressSpaceOf(access.pointer.type) === privateMemory) continue;
        totals[COUNTER_OF[access.opcode] ?? 0]++;
        this.statistics.count('accesses counted');
      }
      const builder = Builder.atStart(block);
      for (const [index, total] of totals.entries()) {
        if (total === 0) continue;
        const counter = builder.inboundsGep(COUNTERS, (this.counters ??= addCounters(fn.module)), [0, index]);
        builder.atomicRmw(counter, int(I64, total), { operation: 'add', ordering: 'monotonic', scope: '' });
      }
    }
  }
}

function addCounters(module: Module): GlobalVariable {
  const existing = module.getGlobal(NAME);
  // A second run would count the first one's atomics.
  if (existing) throw errorAt(existing, `@${NAME} exists: the module is already instrumented`);
  return module.addVariable(NAME, COUNTERS, { addressSpace: GLOBAL_MEMORY, initializer: zero(COUNTERS), align: 8 });
}

export default definePlugin({ name: 'count-accesses', apiVersion: 1, passes: [CountAccesses] });
