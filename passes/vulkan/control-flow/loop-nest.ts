/** Which loop construct each block of a reducible function belongs in. Blocks are named by their positions. */
import { type Block, type DominatorTree, errorAt, TOKEN } from 'passmill';

export interface LoopConstruct {
  readonly header: number;
  readonly latches: readonly number[];
  parent: LoopConstruct | undefined;
  /** Some loop around this one, to shorten the search for the outermost. */
  around: LoopConstruct | undefined;
}

function outermost(loop: LoopConstruct): LoopConstruct {
  let top = loop;
  while (top.around) top = top.around;
  for (let inner = loop, next; (next = inner.around); inner = next) inner.around = top;
  return top;
}

const tokenUsers = (block: Block): number[] =>
  block.instructions.flatMap((inst) => (inst.type === TOKEN ? inst.users.map((user) => user.block.index) : []));

/**
 * The innermost loop of each block. A loop holds its natural loop, and every block on a way to a use of a convergence
 * token that it defines: lanes that leave in different iterations must not run those together.
 */
export function nestLoops({ graph, tree }: DominatorTree): (LoopConstruct | undefined)[] {
  const { blocks, predecessors, successors } = graph;
  const loopOf = blocks.map((): LoopConstruct | undefined => undefined);
  const done = new Uint8Array(blocks.length);

  function gather(loop: LoopConstruct): number[] {
    const members = [loop.header];
    const work = [...tokenUsers(blocks[loop.header]), ...loop.latches];
    loopOf[loop.header] = loop;
    for (let block; (block = work.pop()) !== undefined;) {
      const inner = loopOf[block] && outermost(loopOf[block]!);
      if (inner === loop) continue;
      if (inner) inner.parent = inner.around = loop;
      else {
        loopOf[block] = loop;
        members.push(block);
        for (const user of tokenUsers(blocks[block])) work.push(user);
      }
      for (const from of predecessors[inner?.header ?? block]) work.push(from);
    }
    return members;
  }

  /** The block of `if (c) { ...; break; }` is better inside: the loop then has fewer exits to tell apart. */
  function takeInBreaks(loop: LoopConstruct, members: readonly number[]): void {
    const exits = [...new Set(members.flatMap((member) => successors[member].filter((to) => !loopOf[to])))];
    if (exits.length < 2) return;
    exits.forEach((exit, position) => {
      const leadsOn = successors[exit].length === 1 || (position > 0 && !successors[exit].length);
      // A call may depend on which lanes run it together.
      const isPlain = (): boolean => !blocks[exit].instructions.some((inst) => inst.isCall() && !inst.isDebug());
      if (leadsOn && predecessors[exit].length === 1 && isPlain()) loopOf[exit] = loop;
    });
  }

  for (const header of tree.reversePostOrder.toReversed()) {
    done[header] = 1;
    const latches = predecessors[header].filter((from) => done[from]);
    if (!latches.length) continue;
    if (!latches.every((latch) => tree.dominates(header, latch)))
      throw errorAt(blocks[header], 'this loop has several entries; run fix-irreducible first');
    const loop: LoopConstruct = { header, latches: [...new Set(latches)], parent: undefined, around: undefined };
    takeInBreaks(loop, gather(loop));
  }
  return loopOf;
}
