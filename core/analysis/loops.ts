/** Natural loops, found in near-linear time by collapsing inner loops into their headers (Tarjan, 1974). */
import type { Block } from '../ir/block.ts';
import type { MDNode } from '../ir/metadata.ts';
import { analysis } from '../pipeline/analysis.ts';
import { valueNamer } from '../text/print.ts';
import type { DominatorTree } from './dominator-tree.ts';
import { Dominators } from './dominators.ts';
import { filled } from './graph-dominators.ts';

/** A header, and the blocks that reach it again without leaving its dominance. */
export class Loop {
  parent: Loop | undefined = undefined;
  readonly children: Loop[] = [];
  /** 1 for an outermost loop. */
  depth = 1;
  /** The blocks that are in no inner loop, in reverse post-order. */
  readonly ownBlocks: Block[] = [];
  /** @internal The position in `LoopInfo.all`. The loops inside follow at once. */
  index = 0;
  /** @internal How many loops this one holds, itself included. */
  weight = 1;
  /** @internal An ancestor, spaced so that searching upwards takes logarithmic time. */
  jump: Loop = this;

  /** @internal */
  constructor(
    private readonly info: LoopInfo,
    readonly header: Block,
  ) {}

  contains(inner: Block | Loop | undefined): boolean {
    const loop = inner && !(inner instanceof Loop) ? this.info.loopOf(inner) : inner;
    return loop !== undefined && this.index <= loop.index && loop.index < this.index + this.weight;
  }

  /** The header first; then the other blocks, those of inner loops included. */
  get blocks(): Block[] {
    return this.info.all.slice(this.index, this.index + this.weight).flatMap((loop) => loop.ownBlocks);
  }

  /** The blocks that branch back to the header. */
  get latches(): Block[] {
    return [...new Set(this.header.predecessors)].filter((block) => this.contains(block));
  }

  /** The blocks outside that branch to the header. */
  get entering(): Block[] {
    return [...new Set(this.header.predecessors)].filter((block) => !this.contains(block));
  }

  /** The one block that enters the loop, if it goes nowhere else. */
  get preheader(): Block | undefined {
    const { entering } = this;
    const last = entering.length === 1 ? entering[0].last : undefined;
    return last?.is('br') && !last.condition ? entering[0] : undefined;
  }

  /** The blocks inside that may leave the loop. */
  get exiting(): Block[] {
    return this.blocks.filter((block) => block.successors.some((next) => !this.contains(next)));
  }

  /** The blocks outside that the loop branches to. */
  get exits(): Block[] {
    return [...new Set(this.blocks.flatMap((block) => block.successors.filter((next) => !this.contains(next))))];
  }

  /** The `!llvm.loop` node on its latches. */
  get metadata(): MDNode | undefined {
    // The ID on a branch that closes two loops is the inner one's.
    const own = this.latches.filter((latch) => this.info.loopOf(latch) === this);
    return own.map((latch) => latch.last!.getMetadata('llvm.loop')).find(Boolean);
  }

  /** The outermost of this loop and those around it that passes a test which holds for all loops inside any that pass. */
  outermost(test: (loop: Loop) => boolean): Loop | undefined {
    if (!test(this)) return undefined;
    let loop: Loop = this;
    while (loop.parent) {
      if (test(loop.jump)) loop = loop.jump;
      else if (test(loop.parent)) loop = loop.parent;
      else break;
    }
    return loop;
  }
}

function closesCycle({ graph, tree }: DominatorTree): boolean {
  const isPassed = filled(graph.blocks.length, false);
  for (let at = 0; at < tree.reversePostOrder.length; at++) {
    const node = tree.reversePostOrder[at];
    const targets = graph.successors[node];
    isPassed[node] = true;
    for (let edge = 0; edge < targets.length; edge++) if (isPassed[targets[edge]]) return true;
  }
  return false;
}

/** The loops of a function as it was at one moment. A cycle with several entries is no loop. */
export class LoopInfo {
  /** Every loop, each followed at once by those inside it. */
  readonly all: Loop[] = [];
  readonly topLevel: Loop[] = [];
  /** The edges that close a cycle without going to a dominator, as positions in `dominators.graph`. */
  readonly irreducibleEdges: (readonly [from: number, to: number])[] = [];
  private readonly innermost: (Loop | undefined)[];

  constructor(readonly dominators: DominatorTree) {
    const { graph, tree } = dominators;
    this.innermost = filled<Loop | undefined>(graph.blocks.length, undefined);
    if (!closesCycle(dominators)) return;
    this.discover();
    for (const node of tree.reversePostOrder) {
      const loop = this.innermost[node];
      if (loop?.ownBlocks.push(graph.blocks[node]) === 1) (loop.parent?.children ?? this.topLevel).push(loop);
    }
    this.number();
  }

  get isReducible(): boolean {
    return this.irreducibleEdges.length === 0;
  }

  /** The innermost loop that holds the block. */
  loopOf(block: Block): Loop | undefined {
    return this.innermost[this.dominators.graph.indexOf(block)];
  }

  isHeader(block: Block): boolean {
    return this.loopOf(block)?.header === block;
  }

  private discover(): void {
    const { graph, tree } = this.dominators;
    const { innermost } = this;
    const collapsed = graph.blocks.map((_, node) => node);
    const find = (start: number): number => {
      let node = start;
      while (collapsed[node] !== node) node = collapsed[node] = collapsed[collapsed[node]];
      return node;
    };
    const isDone = graph.blocks.map(() => false);
    const stack: number[] = [];
    for (let at = tree.reversePostOrder.length - 1; at >= 0; at--) {
      const header = tree.reversePostOrder[at];
      isDone[header] = true;
      for (const from of graph.predecessors[header]) {
        if (!isDone[from]) continue;
        if (tree.dominates(header, from)) stack.push(from);
        else this.irreducibleEdges.push([from, header]);
      }
      if (!stack.length) continue;
      const loop = (innermost[header] = new Loop(this, graph.blocks[header]));
      while (stack.length) {
        const node = find(stack.pop()!);
        if (node === header) continue;
        collapsed[node] = header;
        const inner = innermost[node];
        if (inner) inner.parent = loop;
        else innermost[node] = loop;
        for (const from of graph.predecessors[node]) if (isDone[from]) stack.push(from);
      }
    }
  }

  private number(): void {
    for (const stack = this.topLevel.toReversed(); stack.length;) {
      const loop = stack.pop()!;
      loop.index = this.all.push(loop) - 1;
      for (const child of loop.children.toReversed()) stack.push(child);
      const { parent } = loop;
      if (!parent) continue;
      loop.depth = parent.depth + 1;
      const { jump } = parent;
      loop.jump = parent.depth - jump.depth === jump.depth - jump.jump.depth ? jump.jump : parent;
    }
    for (const loop of this.all.toReversed()) if (loop.parent) loop.parent.weight += loop.weight;
  }
}

export const Loops = analysis({
  name: 'loops',
  summary: 'The natural loops and how they nest',
  cfgOnly: true,
  inject: [Dominators],
  compute: (fn, dominators) => new LoopInfo(dominators.of(fn)),
  print(loops, fn): string {
    const nameOf = valueNamer(fn);
    const lines = loops.all.map((loop) => {
      const [latches, exiting] = [new Set(loop.latches), new Set(loop.exiting)];
      const blocks = loop.blocks.map((block) => {
        const roles = [
          block === loop.header && 'header',
          latches.has(block) && 'latch',
          exiting.has(block) && 'exiting',
        ];
        return nameOf(block) + roles.map((role) => (role ? `<${role}>` : '')).join('');
      });
      return `${'  '.repeat(loop.depth)}Loop at depth ${loop.depth} containing: ${blocks.join(',')}`;
    });
    return [...lines, ...(loops.isReducible ? [] : ['  The control flow is irreducible'])].join('\n');
  },
});
