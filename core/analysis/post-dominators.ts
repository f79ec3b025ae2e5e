import type { Block } from '../ir/block.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';
import type { DominatorTree, FlowGraph } from './dominator-tree.ts';
import { Dominators } from './dominators.ts';
import { GraphDominators } from './graph-dominators.ts';
import { GraphFrontiers } from './graph-frontiers.ts';

/** Dominance in the reversed graph. Its root is one added exit, which every return and endless loop leads to. */
export class PostDominatorTree {
  readonly graph: FlowGraph;
  /** Over the positions in `graph`; the added exit comes last. */
  readonly tree: GraphDominators;
  /** For each position, whether a path leads from there to a block without successors. */
  readonly reachesExit: readonly boolean[];
  private readonly reversed: number[][];
  private frontierIndex: GraphFrontiers | undefined = undefined;

  constructor({ graph, tree }: DominatorTree) {
    this.graph = graph;
    const exit = graph.blocks.length;
    const roots: number[] = [];
    const reached = graph.blocks.map(() => false);
    const addRoot = (root: number): void => {
      if (reached[root]) return;
      roots.push(root);
      reached[root] = true;
      for (const stack = [root]; stack.length;) {
        for (const predecessor of graph.predecessors[stack.pop()!]) {
          if (!reached[predecessor]) stack.push(predecessor);
          reached[predecessor] = true;
        }
      }
    };
    for (let node = 0; node < exit; node++) if (!graph.successors[node].length) addRoot(node);
    this.reachesExit = [...reached];
    for (const node of tree.reversePostOrder.toReversed()) addRoot(node);
    for (let node = 0; node < exit; node++) addRoot(node);

    const forward = [...graph.successors, []];
    for (const root of roots) forward[root] = [...forward[root], exit];
    this.reversed = [...graph.predecessors, roots];
    this.tree = new GraphDominators(this.reversed, forward, exit);
  }

  /** The frontier of a block holds the branches that decide whether it runs. */
  get frontiers(): GraphFrontiers {
    return (this.frontierIndex ??= new GraphFrontiers(this.tree, this.reversed));
  }

  /** The first block that all paths from this one pass. Undefined if they meet only on leaving the function. */
  ipdom(block: Block): Block | undefined {
    return this.graph.blocks[this.tree.idom[this.graph.indexOf(block)]];
  }

  /** Whether every path from `b` to an exit passes `a`. A block post-dominates itself. */
  postDominates(a: Block, b: Block): boolean {
    return this.tree.dominates(this.graph.indexOf(a), this.graph.indexOf(b));
  }

  /** The blocks whose terminators directly decide whether this one runs. */
  controllers(block: Block): Block[] {
    return this.frontiers.of(this.graph.indexOf(block)).map((position) => this.graph.blocks[position]);
  }
}

export const PostDominators = analysis({
  name: 'postdomtree',
  summary: 'Which blocks lie on every path from a block to an exit',
  cfgOnly: true,
  inject: [Dominators],
  compute: (fn, dominators) => new PostDominatorTree(dominators.of(fn)),
  print(tree, fn): string {
    const nameOf = valueNamer(fn);
    const line = (block: Block, parent = tree.ipdom(block)): string =>
      `  ${nameOf(block)} -> ${parent ? nameOf(parent) : 'exit'}`;
    return fn.blocks.map((block) => line(block)).join('\n');
  },
});
