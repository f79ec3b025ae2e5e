import type { Block } from '../ir/block.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';
import type { DominatorTree } from './dominator-tree.ts';
import { Dominators } from './dominators.ts';

/** Where each block's dominance ends. Answers are in the order of the function's blocks. */
export class FrontierInfo {
  constructor(private readonly dominators: DominatorTree) {}

  /** The blocks that have a predecessor which `block` dominates, but that it does not strictly dominate. */
  of(block: Block): Block[] {
    const { frontiers, graph } = this.dominators;
    return this.toBlocks(frontiers.of(graph.indexOf(block)));
  }

  /** Where a variable that is assigned in `blocks` may need phis. */
  iterated(blocks: readonly Block[]): Block[] {
    const { frontiers, graph } = this.dominators;
    return this.toBlocks(frontiers.iterated(blocks.map((block) => graph.indexOf(block))));
  }

  private toBlocks(positions: Iterable<number>): Block[] {
    return [...positions].sort((a, b) => a - b).map((position) => this.dominators.graph.blocks[position]);
  }
}

export const DominanceFrontiers = analysis({
  name: 'domfrontier',
  summary: "Where each block's dominance ends",
  cfgOnly: true,
  inject: [Dominators],
  compute: (fn, dominators) => new FrontierInfo(dominators.of(fn)),
  print(frontiers, fn): string {
    const nameOf = valueNamer(fn);
    return fn.blocks.map((block) => [`  ${nameOf(block)}:`, ...frontiers.of(block).map(nameOf)].join(' ')).join('\n');
  },
});
