/**
 * Replaces an instruction by an equal one that dominates it, and a load by the value that was last loaded or stored
 * there if nothing at all was written since. A convergent call is replaced only by one in its own block.
 *
 *     %a = add i32 %x, %y
 *     %b = add i32 %y, %x    ->    %b is %a
 */
import { type Analysis, CFG, Dominators, type DominatorTree, type Func, type FunctionPass, pass } from 'passmill';
import { Eliminator } from './redundancy/eliminator.ts';

@pass({
  name: 'early-cse',
  summary: 'Remove repeated computations and plainly repeated loads',
  inject: [Dominators],
  preserves: [CFG],
  role: 'optimization',
})
export class EarlyCse implements FunctionPass {
  constructor(private readonly dominators: Analysis<DominatorTree>) {}

  run(fn: Func): void {
    new Eliminator(this.dominators.of(fn), fn.module.dataLayout).run();
  }
}
