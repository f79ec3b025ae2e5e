/**
 * Puts each block after those that dominate it, as SPIR-V requires, and erases blocks that cannot be reached.
 * A block moves only if it must, and then to just behind its dominator.
 *
 *   entry, exit, loop   ->   entry, loop, exit
 */
import { type Block, DominatorTree, type Func, type FunctionPass, pass, removeUnreachableBlocks } from 'passmill';

function isEachEnteredFromAbove({ blocks }: Func): boolean {
  const isEntered = new Uint8Array(blocks.length).fill(1, 0, 1);
  return blocks.every((block, index) => {
    if (!isEntered[index]) return false;
    for (const successor of block.successors) isEntered[successor.index] = 1;
    return true;
  });
}

@pass({ name: 'spirv-order-blocks', summary: 'List blocks after their dominators', role: 'lowering' })
export class OrderBlocks implements FunctionPass {
  run(fn: Func): void {
    // A block that follows one of its predecessors, as all before it do, follows its dominators and can be reached.
    if (isEachEnteredFromAbove(fn)) return;
    const dominators = new DominatorTree(fn);
    // A dead block that holds nothing but `unreachable` is in nobody's way.
    if (fn.blocks.some((block) => !dominators.isReachable(block) && block.first!.opcode !== 'unreachable'))
      removeUnreachableBlocks(fn);
    if (fn.blocks.every((block) => (dominators.idom(block)?.index ?? -1) < block.index)) return;

    const placed = new Set<Block>();
    const waiting = new Map<Block, Block[]>();
    for (const block of fn.blocks) {
      const dominator = dominators.idom(block);
      if (dominator && !placed.has(dominator)) {
        if (!waiting.has(dominator)) waiting.set(dominator, []);
        waiting.get(dominator)!.push(block);
        continue;
      }
      const ready = [block];
      for (const next of ready) {
        placed.add(next);
        for (const freed of waiting.get(next) ?? []) ready.push(freed);
      }
    }
    for (const block of placed) fn.insertBlock(block);
  }
}
