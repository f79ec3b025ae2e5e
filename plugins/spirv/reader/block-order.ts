import type { Block } from 'passmill';

/**
 * Has `fill` give each of the empty blocks its instructions, so that definitions come ahead of their uses. SPIR-V asks
 * for such an order, but older versions of Khronos's translator keep LLVM's. So a block waits until one that was filled
 * branches to it. Those that nothing reaches come last.
 */
export function visitReachedFirst(blocks: readonly Block[], fill: (index: number) => void): void {
  const reached = new Set(blocks.slice(0, 1));
  const waiting = new Map<Block, number>();
  blocks.forEach((block, position) => {
    if (!reached.has(block)) return void waiting.set(block, position);
    for (const ready = [position]; ready.length;) {
      const index = ready.pop()!;
      fill(index);
      for (const successor of blocks[index].successors) {
        reached.add(successor);
        if (waiting.has(successor)) ready.push(waiting.get(successor)!);
        waiting.delete(successor);
      }
    }
  });
  for (const index of waiting.values()) fill(index);
}
