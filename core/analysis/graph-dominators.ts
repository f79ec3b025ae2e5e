/** Dominance in any directed graph whose nodes are numbered from 0, by Semi-NCA (Georgiadis, Tarjan and Werneck, 2006). */
export type Adjacency = readonly (readonly number[])[];

const NONE = -1;

/** An array of just this length. One that grows by `push` takes several times the memory. */
export function filled<T>(length: number, value: T): T[] {
  const items = Array<T>(length);
  for (let index = 0; index < length; index++) items[index] = value;
  return items;
}

export class GraphDominators {
  /** Each node's immediate dominator; -1 for the root and for nodes that it does not reach. */
  readonly idom: number[];
  /** The reached nodes, each after all its predecessors except along back edges. */
  readonly reversePostOrder: number[];
  /** Each node's position in a preorder walk of the dominator tree; -1 if it is not reached. */
  readonly entered: number[];
  /** The number of nodes that each node dominates, itself included. */
  readonly weight: number[];
  private jumps: number[] | undefined = undefined;

  constructor(successors: Adjacency, predecessors: Adjacency, root: number) {
    const { length } = successors;
    const search = new DepthFirstSearch(successors, root);
    const order = (this.reversePostOrder = search.reversePostOrder);
    const idom = (this.idom = immediateDominators(predecessors, search));
    const weight = (this.weight = filled(length, 1));
    const entered = (this.entered = filled(length, NONE));
    for (let at = order.length - 1; at > 0; at--) weight[idom[order[at]]] += weight[order[at]];
    const nextFree = filled(length, 1);
    entered[root] = 0;
    for (let at = 1; at < order.length; at++) {
      const node = order[at];
      entered[node] = nextFree[idom[node]];
      nextFree[idom[node]] += weight[node];
      nextFree[node] = entered[node] + 1;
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
}

class DepthFirstSearch {
  /** Each node's number in preorder. */
  readonly preorder: number[];
  /** By preorder number: the node, and its parent's number. */
  readonly nodes: number[];
  readonly parent: number[];
  readonly reversePostOrder: number[];

  constructor(successors: Adjacency, root: number) {
    const { length } = successors;
    const preorder = (this.preorder = filled(length, NONE));
    const nodes = (this.nodes = filled(length, root));
    const parent = (this.parent = filled(length, NONE));
    const order = filled(length, root);
    const nextEdge = filled(length, 0);
    let reached = 1;
    let unfinished = length;
    for (let at = (preorder[root] = 0); at !== NONE;) {
      const targets = successors[nodes[at]];
      if (nextEdge[at] === targets.length) {
        order[--unfinished] = nodes[at];
        at = parent[at];
        continue;
      }
      const target = targets[nextEdge[at]++];
      if (preorder[target] !== NONE) continue;
      nodes[reached] = target;
      parent[reached] = at;
      at = preorder[target] = reached++;
    }
    this.reversePostOrder = unfinished ? order.slice(unfinished) : order;
  }
}

/** With nodes named by their preorder numbers. */
function semidominators(predecessors: Adjacency, search: DepthFirstSearch): number[] {
  const { preorder, nodes, parent } = search;
  const semi = filled(nodes.length, 0);
  const best = filled(nodes.length, 0);
  const ancestor = parent.slice();
  const path: number[] = [];
  for (let w = search.reversePostOrder.length - 1; w > 0; w--) {
    let least = parent[w];
    const sources = predecessors[nodes[w]];
    for (let edge = 0; edge < sources.length; edge++) {
      const v = preorder[sources[edge]];
      if (v === NONE) continue;
      // Compress the path from v up through the nodes that are already done, which are those above w.
      for (let u = v; u > w && ancestor[u] > w; u = ancestor[u]) path.push(u);
      while (path.length) {
        const u = path.pop()!;
        const above = ancestor[u];
        if (best[above] < best[u]) best[u] = best[above];
        ancestor[u] = ancestor[above];
      }
      const candidate = v > w ? best[v] : v;
      if (candidate < least) least = candidate;
    }
    semi[w] = best[w] = least;
  }
  return semi;
}

/** The nearest common ancestor of the parent and the semidominator. Skew-binary jumps keep each search logarithmic. */
function immediateDominators(predecessors: Adjacency, search: DepthFirstSearch): number[] {
  const { nodes, parent, reversePostOrder } = search;
  // Each entry turns from the semidominator into the dominator.
  const dominator = semidominators(predecessors, search);
  const jump = filled(nodes.length, 0);
  const depth = filled(nodes.length, 0);
  const idom = filled(nodes.length, NONE);
  for (let w = 1; w < reversePostOrder.length; w++) {
    const semi = dominator[w];
    let d = parent[w];
    while (d > semi) d = jump[d] > semi ? jump[d] : dominator[d];
    dominator[w] = d;
    depth[w] = depth[d] + 1;
    jump[w] = depth[d] - depth[jump[d]] === depth[jump[d]] - depth[jump[jump[d]]] ? jump[jump[d]] : d;
    idom[nodes[w]] = nodes[d];
  }
  return idom;
}
