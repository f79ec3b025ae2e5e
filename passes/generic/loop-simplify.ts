/**
 * Gives every loop a preheader, one back edge, and exit blocks that nothing else branches to.
 *
 *     a: br i1 %c, label %loop, label %end        a: br i1 %c, label %loop.preheader, label %end
 *                                             ->  loop.preheader: br label %loop
 *     loop: br i1 %d, label %loop, label %end     loop: br i1 %d, label %loop, label %end.loopexit
 *                                                 end.loopexit: br label %end
 */
import {
  type Analysis,
  dedicateExits,
  ensurePreheader,
  type Func,
  type FunctionPass,
  type LoopInfo,
  Loops,
  mergeBackEdges,
  pass,
} from 'passmill';

@pass({
  name: 'loop-simplify',
  summary: 'Give loops a preheader, one back edge and exits of their own',
  inject: [Loops],
})
export class LoopSimplify implements FunctionPass {
  constructor(private readonly loops: Analysis<LoopInfo>) {}

  run(fn: Func): void {
    for (const loop of this.loops.of(fn).all) ensurePreheader(loop);
    mergeBackEdges(this.loops.of(fn));
    dedicateExits(this.loops.of(fn));
  }
}
