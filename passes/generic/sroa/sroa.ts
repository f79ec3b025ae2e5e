/**
 * Scalar replacement of aggregates: cuts stack slots that are accessed at constant offsets into parts, and turns the
 * parts into SSA values. Copies and fills become one load or store for each part. Bytes that are accessed in several
 * sizes become a vector, never an integer of a new width. A slot that cannot be promoted in full is left as it is.
 *
 *     %s = alloca { float, i32 }
 *     %f = getelementptr { float, i32 }, ptr %s, i32 0, i32 1
 *     store i32 %x, ptr %f                                       ->    ret i32 %x
 *     %v = load i32, ptr %f
 *     ret i32 %v
 */
import {
  type AllocaInst,
  type Analysis,
  CFG,
  type DebugInst,
  Dominators,
  type DominatorTree,
  type Func,
  type FunctionPass,
  isAggregate,
  isPromotable,
  numberOf,
  pass,
  promoteAllocas,
  type Value,
} from 'passmill';
import { isScalable } from 'passmill/low-level';
import { slotsIn } from '../slots.ts';
import { findAccesses } from './accesses.ts';
import { findParts } from './parts.ts';
import { Splitter } from './split.ts';

/** Each round sees through one more level of pointers that were kept in slots. */
const MAX_ROUNDS = 8;

/** The `dbg.declare`s of a function, by the slot that each describes. */
function declaresIn(fn: Func): Map<Value | undefined, DebugInst[]> {
  const declares = new Map<Value | undefined, DebugInst[]>();
  for (const instruction of fn.instructions) {
    if (!instruction.isDebug() || instruction.debugKind !== 'dbg_declare') continue;
    const known = declares.get(instruction.described);
    if (known) known.push(instruction);
    else declares.set(instruction.described, [instruction]);
  }
  return declares;
}

@pass({
  name: 'sroa',
  summary: 'Split stack slots into scalars and promote them',
  inject: [Dominators],
  preserves: [CFG],
  role: 'optimization',
})
export class Sroa implements FunctionPass {
  constructor(private readonly dominators: Analysis<DominatorTree>) {}

  run(fn: Func): void {
    let allocas = slotsIn(fn);
    for (let round = 0; round < MAX_ROUNDS && allocas.length; round++) {
      const ready: AllocaInst[] = [];
      const whole: AllocaInst[] = [];
      for (const alloca of allocas)
        (!isAggregate(alloca.allocatedType) && isPromotable(alloca) ? ready : whole).push(alloca);
      this.promote(fn, ready);
      if (!whole.length) return;
      const parts = this.split(fn, whole);
      this.promote(fn, [...parts, ...whole.filter((alloca) => !alloca.erased && isPromotable(alloca))]);
      allocas = whole.filter((alloca) => !alloca.erased);
      if (allocas.length === whole.length) break;
    }
  }

  private promote(fn: Func, allocas: readonly AllocaInst[]): void {
    if (allocas.length) promoteAllocas(allocas, this.dominators.of(fn));
  }

  /** Returns the new slots. */
  private split(fn: Func, allocas: readonly AllocaInst[]): AllocaInst[] {
    const layout = fn.module.dataLayout;
    let declares: ReturnType<typeof declaresIn> | undefined;
    return allocas.flatMap((alloca) => {
      const type = alloca.allocatedType;
      if (numberOf(alloca.count) !== 1 || alloca.flags || isScalable(type)) return [];
      const accesses = findAccesses(alloca, layout.allocSize(type), layout);
      const parts = accesses && findParts(type, accesses, layout);
      if (!parts) return [];
      const splitter = new Splitter(alloca, parts, layout);
      splitter.rewrite(accesses, (declares ??= declaresIn(fn)).get(alloca) ?? []);
      return splitter.slots.map((slot) => slot.alloca);
    });
  }
}
