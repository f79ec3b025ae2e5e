/** Dominance in any directed graph whose nodes are numbered from 0, by Semi-NCA (Georgiadis, Tarjan and Werneck, 2006). */
export type Adjacency = readonly (readonly number[])[];

const NONE = -1;

export class GraphDominators {
  /** Each node's immediate dominator; -1 for the root and for nodes that it does not reach. */
  readonly idom: number[];
  /** The reached nodes, each after all its predecessors except along back edges. */
  readonly reversePostOrder: number[] = [];
  /** Each node's position in a preorder walk of the dominator tree; -1 if it is not reached. */
  readonly entered: number[];
  /** The number of nodes that each node dominates, itself included. */
  readonly weight: number[];
  private jumps: number[] | undefined = undefined;

  constructor(successors: Adjacency, predecessors: Adjacency, root: number) {
    const filled = (value: number): number[] => successors.map(() => value);
    const preorder = filled(NONE);
    const nodes: number[] = [];
    const parent: number[] = [];
    this.search(successors, root, preorder, nodes, parent);
    const dominator = semiNca(predecessors, preorder, nodes, parent);

    this.idom = filled(NONE);
    this.weight = filled(1);
    this.entered = filled(NONE);
    for (let i = nodes.length - 1; i > 0; i--)
      this.weight[(this.idom[nodes[i]] = nodes[dominator[i]])] += this.weight[nodes[i]];
    const nextFree = filled(1);
    this.entered[root] = 0;
    for (const node of this.reversePostOrder) {
      if (node === root) continue;
      this.entered[node] = nextFree[this.idom[node]];
      nextFree[this.idom[node]] += this.weight[node];
      nextFree[node] = this.entered[node] + 1;
    }
  }

  /** As in LLVM, a node that is not reached is dominated by every node. */
  dominates(a: number, b: number): boolean {
    const { entered } = this;
    return (
      entered[b] === NONE ||
      (entered[a] !== NONE && entered[a] <= entered[b] && entered[b] < entered[a] + this.weight[a])
    );
  }

  /** The highest dominator of a reached node up to which all pass the test. The node must pass; none above a failure may. */
  highest(node: number, test: (dominator: number) => boolean): number {
    const { idom } = this;
    const jumps = (this.jumps ??= this.makeJumps());
    let top = node;
    while (idom[top] !== NONE) {
      if (test(jumps[top])) top = jumps[top];
      else if (test(idom[top])) top = idom[top];
      else break;
    }
    return top;
  }

  /** An ancestor for each node, spaced so that searching upwards takes logarithmic time. */
  private makeJumps(): number[] {
    const jumps = this.idom.map((_, node) => node);
    const depth = this.idom.map(() => 0);
    for (const node of this.reversePostOrder.slice(1)) {
      const parent = this.idom[node];
      const far = jumps[parent];
      depth[node] = depth[parent] + 1;
      jumps[node] = depth[parent] - depth[far] === depth[far] - depth[jumps[far]] ? jumps[far] : parent;
    }
    return jumps;
  }

  private search(successors: Adjacency, root: number, preorder: number[], nodes: number[], parent: number[]): void {
    const path = [root];
    const nextEdge = [0];
    preorder[root] = nodes.push(root) - 1;
    parent.push(0);
    while (path.length) {
      const top = path.length - 1;
      const node = path[top];
      if (nextEdge[top] === successors[node].length) {
        this.reversePostOrder.push(path.pop()!);
        nextEdge.pop();
        continue;
      }
      const successor = successors[node][nextEdge[top]++];
      if (preorder[successor] !== NONE) continue;
      preorder[successor] = nodes.push(successor) - 1;
      parent.push(preorder[node]);
      path.push(successor);
      nextEdge.push(0);
    }
    this.reversePostOrder.reverse();
  }
}

/** Immediate dominators, with nodes named by their preorder numbers. */
function semiNca(predecessors: Adjacency, preorder: number[], nodes: number[], parent: number[]): number[] {
  const semi = nodes.map((_, i) => i);
  const best = [...semi];
  const ancestor = [...parent];
  const path: number[] = [];
  for (let w = nodes.length - 1; w > 0; w--) {
    semi[w] = parent[w];
    for (const predecessor of predecessors[nodes[w]]) {
      const v = preorder[predecessor];
      if (v === NONE) continue;
      // Compress the path from v up through the nodes that are already done, which are those above w.
      for (let u = v; u > w && ancestor[u] > w; u = ancestor[u]) path.push(u);
      while (path.length) {
        const u = path.pop()!;
        const above = ancestor[u];
        if (semi[best[above]] < semi[best[u]]) best[u] = best[above];
        ancestor[u] = ancestor[above];
      }
      semi[w] = Math.min(semi[w], semi[best[v]]);
    }
  }
  // The nearest common ancestor of the parent and the semidominator. Skew-binary jumps keep each search logarithmic.
  const [dominator, jump, depth] = [[0], [0], [0]];
  for (let w = 1; w < nodes.length; w++) {
    let d = parent[w];
    while (d > semi[w]) d = jump[d] > semi[w] ? jump[d] : dominator[d];
    dominator.push(d);
    depth.push(depth[d] + 1);
    jump.push(depth[d] - depth[jump[d]] === depth[jump[d]] - depth[jump[jump[d]]] ? jump[jump[d]] : d);
  }
  return dominator;
}
