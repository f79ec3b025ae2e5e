/**
 * Turns stack slots that are only loaded and stored whole into SSA values.
 *
 *     %x = alloca i32
 *     store i32 %a, ptr %x
 *     %v = load i32, ptr %x     ->  ret i32 %a
 *     ret i32 %v
 *
 * A slot that holds an image or a sampler stays if promoting it would take a phi.
 */
import {
  type Analysis,
  CFG,
  Dominators,
  type DominatorTree,
  type Func,
  type FunctionPass,
  isPromotable,
  pass,
  promoteAllocas,
  Statistics,
} from 'passmill';
import { slotsIn } from './slots.ts';

/** A slot whose address is kept in another slot can follow only once that one is gone. This bounds such chains. */
const MAX_ROUNDS = 8;

@pass({
  name: 'mem2reg',
  summary: 'Turn stack slots into SSA values',
  inject: [Dominators, Statistics],
  preserves: [CFG],
  role: 'optimization',
})
export class Mem2Reg implements FunctionPass {
  constructor(
    private readonly dominators: Analysis<DominatorTree>,
    private readonly statistics: Statistics,
  ) {}

  run(fn: Func): void {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const slots = slotsIn(fn).filter(isPromotable);
      const promoted = slots.length && promoteAllocas(slots, this.dominators.of(fn));
      if (!promoted) return;
      this.statistics.count('slots promoted', promoted);
    }
  }
}
