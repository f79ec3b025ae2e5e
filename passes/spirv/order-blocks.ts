/**
 * Puts each block after those that dominate it, as SPIR-V requires, and erases blocks that cannot be reached.
 * An order that is already right is kept.
 *
 *   entry, exit, loop   ->   entry, loop, exit
 */
import { DominatorTree, type Func, type FunctionPass, pass, removeUnreachableBlocks } from 'passmill';

@pass({ name: 'spirv-order-blocks', summary: 'List blocks after their dominators', role: 'lowering' })
export class OrderBlocks implements FunctionPass {
  run(fn: Func): void {
    if (fn.blocks.length === 1) return;
    removeUnreachableBlocks(fn);
    const dominators = new DominatorTree(fn);
    if (fn.blocks.every((block) => (dominators.idom(block)?.index ?? -1) < block.index)) return;
    for (const block of dominators.reversePostOrder) fn.insertBlock(block);
  }
}
