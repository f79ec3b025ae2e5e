/**
 * Joins the edges that lead from one block to another that has phis. An OpPhi names each predecessor once and an LLVM
 * phi once for each edge, and the readers in older drivers do not make up the difference.
 *
 *   switch [1, %join; 2, %join]   ->   switch [1, %edge; 2, %edge]   %edge: br %join
 */
import { type Func, type FunctionPass, pass, splitEdges } from 'passmill';
import { edgesInto } from 'passmill/low-level';

@pass({
  name: 'opencl-join-parallel-edges',
  summary: 'Give each phi one edge from each predecessor',
  role: 'lowering',
})
export class JoinParallelEdges implements FunctionPass {
  run(fn: Func): void {
    for (const block of fn.blocks.filter(({ first }) => first!.is('phi'))) {
      const { incomingBlocks } = block.phis[0];
      if (new Set(incomingBlocks).size === incomingBlocks.length) continue;
      // Behind its only predecessor, the new block is sure to follow its dominator.
      for (const [from, edges] of edgesInto(block)) if (edges.length > 1) fn.insertBlock(splitEdges(edges), from.next);
    }
  }
}
