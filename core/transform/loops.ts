/** Giving loops the shape that loop passes expect. Each step makes the `LoopInfo` that it was given out of date. */
import type { Loop, LoopInfo } from '../analysis/loops.ts';
import type { Block } from '../ir/block.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Use } from '../ir/value.ts';
import { canSplitEdgesInto, splitEdges, suffixed } from './blocks.ts';

/** The loop's preheader, made now if it has none. Undefined where an edge cannot be split. */
export function ensurePreheader(loop: Loop): Block | undefined {
  const { header, preheader } = loop;
  if (preheader || !canSplitEdgesInto(header)) return preheader;
  const entries = header.uses.filter(({ user }) => !loop.contains(user.block));
  return splitEdges(entries, suffixed(header, '.preheader'));
}

/** Gives each loop one back edge. */
export function mergeBackEdges(loops: LoopInfo): void {
  for (const loop of loops.all) {
    const edges = loop.header.uses.filter(({ user }) => loop.contains(user.block));
    if (edges.length === 1 || !canSplitEdgesInto(loop.header)) continue;
    const id = loop.metadata;
    // A branch that also closes an inner loop keeps that one's ID.
    const own = edges.filter(({ user }) => loops.loopOf(user.block) === loop);
    const latch = splitEdges(edges, suffixed(loop.header, '.backedge'));
    latch.parent!.insertBlock(latch, edges[edges.length - 1].user.block.next);
    for (const { user } of own) user.setMetadata('llvm.loop', undefined);
    latch.last!.setMetadata('llvm.loop', id);
  }
}

/** Makes every block that a loop exits to one that only that loop branches to. */
export function dedicateExits(loops: LoopInfo): void {
  if (!loops.all.length) return;
  for (const block of loops.dominators.reversePostOrder) {
    if (block.useCount < 2) continue;
    const byLoop = new Map<Loop, Use<Instruction>[]>();
    for (const use of block.uses) {
      const loop = loops.loopOf(use.user.block);
      if (loop && !loop.contains(block) && !byLoop.get(loop)?.push(use)) byLoop.set(loop, [use]);
    }
    const shared = [...byLoop.values()].filter((edges) => edges.length < block.useCount);
    if (shared.length && canSplitEdgesInto(block))
      for (const edges of shared) splitEdges(edges, suffixed(block, '.loopexit'));
  }
}
