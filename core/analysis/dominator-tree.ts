import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import type { Use, Value } from '../ir/value.ts';
import { filled, GraphDominators } from './graph-dominators.ts';
import { GraphFrontiers } from './graph-frontiers.ts';

/** A function's control-flow graph as it was at one moment, with blocks named by their positions. */
export class FlowGraph {
  readonly blocks: readonly Block[];
  /** One entry for each edge, so a block may repeat. */
  readonly successors: number[][];
  readonly predecessors: number[][];
  private positions: Map<Block, number> | undefined = undefined;

  constructor(fn: Func) {
    const blocks = (this.blocks = fn.blocks);
    const successors = (this.successors = Array<number[]>(blocks.length));
    const predecessors = (this.predecessors = Array<number[]>(blocks.length));
    const entering = filled(blocks.length, 0);
    for (let from = 0; from < blocks.length; from++) {
      const targets = blocks[from].successors;
      const positions = (successors[from] = Array<number>(targets.length));
      for (let edge = 0; edge < targets.length; edge++) entering[(positions[edge] = targets[edge].position)]++;
    }
    for (let to = 0; to < blocks.length; to++) predecessors[to] = Array<number>(entering[to]);
    for (let from = blocks.length - 1; from >= 0; from--) {
      const positions = successors[from];
      for (let edge = 0; edge < positions.length; edge++)
        predecessors[positions[edge]][--entering[positions[edge]]] = from;
    }
  }

  /** -1 for a block that was added later. */
  indexOf(block: Block): number {
    if (this.blocks[block.position] === block) return block.position;
    this.positions ??= new Map(this.blocks.map((known, index) => [known, index]));
    return this.positions.get(block) ?? -1;
  }
}

/** Which blocks dominate which. It stays usable after edits, but tells of the graph as it was. */
export class DominatorTree {
  readonly graph: FlowGraph;
  /** The same tree over the positions in `graph`. */
  readonly tree: GraphDominators;
  private childLists: Block[][] | undefined = undefined;
  private frontierIndex: GraphFrontiers | undefined = undefined;

  constructor(fn: Func) {
    this.graph = new FlowGraph(fn);
    this.tree = new GraphDominators(this.graph.successors, this.graph.predecessors, 0);
  }

  /** The dominance frontiers over the positions in `graph`. */
  get frontiers(): GraphFrontiers {
    return (this.frontierIndex ??= new GraphFrontiers(this.tree, this.graph.successors));
  }

  /** The reachable blocks, each after its dominators and after its predecessors except along back edges. */
  get reversePostOrder(): Block[] {
    const order = this.tree.reversePostOrder;
    const blocks = Array<Block>(order.length);
    for (let at = 0; at < order.length; at++) blocks[at] = this.graph.blocks[order[at]];
    return blocks;
  }

  /** The reachable blocks, each followed at once by those that it dominates. */
  get preorder(): Block[] {
    const order = this.reversePostOrder;
    for (const index of this.tree.reversePostOrder) order[this.tree.entered[index]] = this.graph.blocks[index];
    return order;
  }

  isReachable(block: Block): boolean {
    return this.tree.entered[this.graph.indexOf(block)] >= 0;
  }

  /** Undefined for the entry and for unreachable blocks. */
  idom(block: Block): Block | undefined {
    return this.graph.blocks[this.tree.idom[this.graph.indexOf(block)]];
  }

  /** The blocks that this one immediately dominates, in reverse post-order. */
  children(block: Block): readonly Block[] {
    if (!this.childLists) {
      const lists = this.graph.blocks.map((): Block[] => []);
      for (const index of this.tree.reversePostOrder) lists[this.tree.idom[index]]?.push(this.graph.blocks[index]);
      this.childLists = lists;
    }
    return this.childLists[this.graph.indexOf(block)] ?? [];
  }

  /** A block dominates itself, and every block dominates an unreachable one. */
  dominates(a: Block, b: Block): boolean {
    return a === b || this.tree.dominates(this.graph.indexOf(a), this.graph.indexOf(b));
  }

  /** The last block that dominates both. */
  commonDominator(a: Block, b: Block): Block {
    if (!this.isReachable(a)) return b;
    if (this.dominates(a, b)) return a;
    return this.idom(this.highestDominator(a, (block) => !this.dominates(block, b)))!;
  }

  /** The highest of a reachable block's dominators that passes a test, which must hold from the block up to there only. */
  highestDominator(block: Block, test: (dominator: Block) => boolean): Block {
    const { blocks } = this.graph;
    return blocks[this.tree.highest(this.graph.indexOf(block), (node) => test(blocks[node]))];
  }

  /** Whether `value` is computed on every path to `instruction`, before it. */
  isAvailableAt(value: Value, instruction: Instruction): boolean {
    if (!(value instanceof Instruction)) return true;
    const { block } = instruction;
    if (value.isTerminator && value.isCall()) return this.edgeDominates(value.block, value.successors[0], block);
    return value.parent === block
      ? value.comesBefore(instruction) || !this.isReachable(block)
      : this.dominates(value.block, block);
  }

  /** As `isAvailableAt`, except that a phi uses its operand at the end of the incoming block. */
  isAvailableFor(value: Value, { user, index }: Use<Instruction>): boolean {
    if (!(value instanceof Instruction) || !user.is('phi')) return this.isAvailableAt(value, user);
    const from = user.incomingBlocks[index];
    if (!value.isTerminator || !value.isCall()) return this.dominates(value.block, from);
    return from === value.block
      ? user.block === value.successors[0]
      : this.edgeDominates(value.block, value.successors[0], from);
  }

  /** Whether every path to `block` takes the edge from `from` to `to`. */
  edgeDominates(from: Block, to: Block, block: Block): boolean {
    if (!this.dominates(to, block)) return false;
    const [source, target] = [this.graph.indexOf(from), this.graph.indexOf(to)];
    const entering = this.graph.predecessors[target].filter(
      (other) => other === source || !this.tree.dominates(target, other),
    );
    return entering.length === 1 || !this.isReachable(block);
  }
}

/** The function's tree as it is now. The verifier and the analysis share it until the control flow changes. */
export function dominatorTreeOf(fn: Func): DominatorTree {
  fn.load();
  return (fn.dominators ??= new DominatorTree(fn));
}
