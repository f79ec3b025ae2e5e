/**
 * Dominance frontiers without storing them, since together they can be quadratic.
 *
 * A node's frontier is the targets of the edges that leave its subtree of the dominator tree. With the edges sorted by
 * the preorder of their sources a subtree is a range, so a range search finds each member in logarithmic time.
 */
import type { Adjacency, GraphDominators } from './graph-dominators.ts';
import { RangeSearch } from './range-search.ts';

export class GraphFrontiers {
  /** For each preorder position, where its edges start. */
  private readonly firstEdge: number[] = [];
  private readonly targets: number[] = [];
  private readonly edges: RangeSearch;

  constructor(
    private readonly tree: GraphDominators,
    successors: Adjacency,
  ) {
    const { entered, idom } = tree;
    // An edge counts for the subtrees that start after its key.
    const keys: number[] = [];
    const preorder = [...tree.reversePostOrder];
    for (const node of tree.reversePostOrder) preorder[entered[node]] = node;
    // Starting behind the last edge to the same target makes a range report each target once.
    const lastSource = idom.map((dominator) => (dominator < 0 ? -1 : entered[dominator]));
    preorder.forEach((source, position) => {
      this.firstEdge.push(this.targets.length);
      for (const target of successors[source]) {
        if (lastSource[target] === position) continue;
        this.targets.push(target);
        keys.push(lastSource[target]);
        lastSource[target] = position;
      }
    });
    this.firstEdge.push(this.targets.length);
    this.edges = new RangeSearch(keys);
  }

  /** Reports the node's frontier, except for members that were reported through the same edge since `restore`. */
  take(node: number, report: (member: number) => void): void {
    const start = this.tree.entered[node];
    if (start < 0) return;
    const end = start + this.tree.weight[node];
    this.edges.take(this.firstEdge[start], this.firstEdge[end], start, (edge) => report(this.targets[edge]));
  }

  restore(): void {
    this.edges.restore();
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
