/** Blocks that only pass control on. */
import type { Block, DominatorTree, Instruction, PhiInst, Value } from 'passmill';
import { skipDebug } from './terminators.ts';

/** Where the block goes, if it ends in an unconditional branch. */
export function onlySuccessor(block: Block): Block | undefined {
  const last = block.last!;
  return last.is('br') && last.operands.length === 1 ? (last.operands[0] as Block) : undefined;
}

/** The targets of the edges that close a cycle. */
export function cycleHeaders({ graph, tree }: DominatorTree): Set<Block> {
  const headers = new Set<Block>();
  const order = tree.reversePostOrder;
  const seen = new Uint8Array(graph.blocks.length);
  for (let at = 0; at < order.length; at++) {
    const targets = graph.successors[order[at]];
    seen[order[at]] = 1;
    for (let edge = 0; edge < targets.length; edge++) if (seen[targets[edge]]) headers.add(graph.blocks[targets[edge]]);
  }
  return headers;
}

/** What a phi gets by way of `block` when control comes from `from`. */
function valueThrough(phi: PhiInst, block: Block, from: Block): Value {
  const value = phi.incomingFor(block)!;
  return value.is('phi') && value.parent === block ? value.incomingFor(from)! : value;
}

/** Whether moving a loop's ID onto the branch could give it to a second loop, or take that one's away. */
const closesOtherLoop = (branch: Instruction, headers: ReadonlySet<Block>): boolean =>
  !branch.is('br') ||
  branch.getMetadata('llvm.loop') !== undefined ||
  branch.successors.some((next) => headers.has(next));

/** Sends the predecessors of a block that holds only phis and a branch straight to its successor. */
export function bypassEmptyBlock(block: Block, headers: ReadonlySet<Block>): void {
  const target = onlySuccessor(block);
  if (!target || target === block || !block.prev || block.isAddressTaken) return;
  if (skipDebug(block.firstNonPhi!) !== block.last) return;
  // A loop keeps its one way in and its one way back, where the lanes of a wave meet again.
  if (block.useCount > 1 && (headers.has(block) || headers.has(target))) return;
  bypass(block, target, headers);
}

/** Does nothing where the phis of the target could no longer tell the ways apart. */
function bypass(block: Block, target: Block, headers: ReadonlySet<Block>): void {
  const feedsTargetOnly = (phi: PhiInst): boolean =>
    phi.uses.every(
      ({ user, index }) => user.is('phi') && user.parent === target && user.incomingBlocks[index] === block,
    );
  if (!block.phis.every(feedsTargetOnly)) return;

  const { uses: edges } = block;
  const { phis } = target;
  const loopId = block.last!.getMetadata('llvm.loop');
  const agrees = (phi: PhiInst, from: Block): boolean => {
    const direct = phi.incomingFor(from);
    return !direct || direct === valueThrough(phi, block, from);
  };
  for (const { user } of edges) {
    if (!user.is('br', 'switch') || (loopId && closesOtherLoop(user, headers))) return;
    if (!phis.every((phi) => agrees(phi, user.block))) return;
  }
  for (const phi of phis)
    for (const { user } of edges) phi.addIncoming(valueThrough(phi, block, user.block), user.block);
  for (const phi of phis) phi.removeEdge(block);
  for (const { user, index } of edges) {
    user.setOperand(index, target);
    if (loopId) user.setMetadata('llvm.loop', loopId);
  }
  block.last!.erase();
  block.erase();
}
