import type { Adjacency } from './graph-dominators.ts';

const UNSEEN = -1;
const DONE = -2;

/** The strongly connected components of a graph, each after those that it leads to (Gabow, 2000). */
export function stronglyConnectedComponents(successors: Adjacency): number[][] {
  const components: number[][] = [];
  /** A node's position in `open` while it is there. */
  const position = successors.map(() => UNSEEN);
  const nextEdge = successors.map(() => 0);
  const open: number[] = [];
  const starts: number[] = [];
  const path: number[] = [];
  const enter = (node: number): void => {
    starts.push((position[node] = open.push(node) - 1));
    path.push(node);
  };
  for (let root = 0; root < successors.length; root++) {
    if (position[root] === UNSEEN) enter(root);
    while (path.length) {
      const node = path[path.length - 1];
      if (nextEdge[node] < successors[node].length) {
        const next = successors[node][nextEdge[node]++];
        if (position[next] === UNSEEN) enter(next);
        else if (position[next] !== DONE) while (starts[starts.length - 1] > position[next]) starts.pop();
        continue;
      }
      path.pop();
      if (starts[starts.length - 1] !== position[node]) continue;
      const component = open.splice(starts.pop()!);
      for (const member of component) position[member] = DONE;
      components.push(component);
    }
  }
  return components;
}
