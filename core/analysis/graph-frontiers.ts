/**
 * Dominance frontiers without storing them, since together they can be quadratic.
 *
 * A node's frontier is the targets of the edges that leave its subtree of the dominator tree. With the edges sorted by
 * the preorder of their sources a subtree is a range, so a tree of minima finds each member in logarithmic time.
 */
import type { Adjacency, GraphDominators } from './graph-dominators.ts';

const TAKEN = 2 ** 30;

export class GraphFrontiers {
  /** For each preorder position, where its edges start. */
  private readonly firstEdge: number[] = [];
  private readonly targets: number[] = [];
  /** An edge counts for the subtrees that start after its key. */
  private readonly keys: number[] = [];
  private readonly minima: number[] = [];
  private readonly leaves: number;
  private readonly taken: number[] = [];

  constructor(
    private readonly tree: GraphDominators,
    successors: Adjacency,
  ) {
    const { entered, idom } = tree;
    const preorder = [...tree.reversePostOrder];
    for (const node of tree.reversePostOrder) preorder[entered[node]] = node;
    // Starting behind the last edge to the same target makes a range report each target once.
    const lastSource = idom.map((dominator) => (dominator < 0 ? -1 : entered[dominator]));
    preorder.forEach((source, position) => {
      this.firstEdge.push(this.targets.length);
      for (const target of successors[source]) {
        if (lastSource[target] === position) continue;
        this.targets.push(target);
        this.keys.push(lastSource[target]);
        lastSource[target] = position;
      }
    });
    this.firstEdge.push(this.targets.length);
    this.leaves = 2 ** Math.ceil(Math.log2(this.keys.length || 1));
    const { minima, leaves, keys } = this;
    for (let at = 0; at < 2 * leaves; at++)
      minima.push(at >= leaves && at - leaves < keys.length ? keys[at - leaves] : TAKEN);
    for (let at = leaves - 1; at > 0; at--) minima[at] = Math.min(minima[2 * at], minima[2 * at + 1]);
  }

  /** Reports the node's frontier, except for members that were reported through the same edge since `restore`. */
  take(node: number, report: (member: number) => void): void {
    const start = this.tree.entered[node];
    if (start < 0) return;
    const [low, high] = [this.firstEdge[start], this.firstEdge[start + this.tree.weight[node]]];
    for (let left = low + this.leaves, right = high + this.leaves; left < right; left >>= 1, right >>= 1) {
      if (left & 1) this.takeBelow(left++, start, report);
      if (right & 1) this.takeBelow(--right, start, report);
    }
  }

  private takeBelow(at: number, start: number, report: (member: number) => void): void {
    while (this.minima[at] < start) {
      let leaf = at;
      while (leaf < this.leaves) leaf = this.minima[2 * leaf] < start ? 2 * leaf : 2 * leaf + 1;
      const edge = leaf - this.leaves;
      this.setKey(edge, TAKEN);
      this.taken.push(edge);
      report(this.targets[edge]);
    }
  }

  restore(): void {
    while (this.taken.length) {
      const edge = this.taken.pop()!;
      this.setKey(edge, this.keys[edge]);
    }
  }

  private setKey(edge: number, key: number): void {
    const { minima } = this;
    minima[edge + this.leaves] = key;
    for (let at = (edge + this.leaves) >> 1; at > 0; at >>= 1)
      minima[at] = Math.min(minima[2 * at], minima[2 * at + 1]);
  }

  of(node: number): number[] {
    const members: number[] = [];
    this.take(node, (member) => members.push(member));
    this.restore();
    return members;
  }

  /** The iterated frontier of the nodes. The search neither reports nor passes a node that `admits` refuses. */
  iterated(nodes: Iterable<number>, admits: (node: number) => boolean = () => true): Set<number> {
    const members = new Set<number>();
    const report = (member: number): void => {
      if (admits(member)) members.add(member);
    };
    for (const node of nodes) this.take(node, report);
    for (const node of members) this.take(node, report);
    this.restore();
    return members;
  }
}
