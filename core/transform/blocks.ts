/** Edits to the control-flow graph that keep phis right. Each costs no more than the part that it touches. */
import { filled } from '../analysis/graph-dominators.ts';
import { createInstruction } from '../ir/any-instruction.ts';
import type { Block } from '../ir/block.ts';
import { Builder } from '../ir/builder.ts';
import { poison } from '../ir/constants.ts';
import type { Func } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { VOID } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';

/** A name built on another, or none if that is empty. */
export const suffixed = ({ name }: Value, suffix: string): string => name && name + suffix;

/** Moves `first` and all that follows it to the end of `target`, which takes over the outgoing edges. */
function moveTail(first: Instruction, target: Block): void {
  const source = first.block;
  for (let instruction: Instruction | undefined = first; instruction;) {
    const next: Instruction | undefined = instruction.next;
    target.insert(instruction);
    instruction = next;
  }
  for (const successor of target.successors) successor.replacePhiPredecessor(source, target);
}

/**
 * Moves `at` and all that follows it into a new block, to which the old one branches. To split one block at many places,
 * go from last to first.
 */
export function splitBlock(at: Instruction, name = suffixed(at.block, '.split')): Block {
  if (at.is('phi')) throw new Error('cannot split a block at a phi');
  const head = at.block;
  const tail = head.parent!.addBlock(name, head.next);
  moveTail(at, tail);
  Builder.atEnd(head).br(tail).debugLoc = at.debugLoc;
  return tail;
}

/** Appends a block to its only predecessor, which must end in an unconditional branch, and erases it. */
export function mergeIntoPredecessor(block: Block): void {
  const predecessor = block.onlyPredecessor!;
  for (const phi of block.phis) phi.replaceWith(phi.operands[0] === phi ? poison(phi.type) : phi.operands[0]);
  predecessor.last!.erase();
  moveTail(block.first!, predecessor);
  block.erase();
}

/** Whether a block can be put on the edges that leave `from`. */
const canSplitEdgesFrom = (from: Block): boolean => from.last!.is('br', 'switch', 'invoke');

/** Whether a block can be put on the edges that enter `block`. */
export const canSplitEdgesInto = (block: Block): boolean => !block.isPad && block.predecessors.every(canSplitEdgesFrom);

/** The edges into a block, by the block that they leave. */
export function edgesInto(block: Block): Map<Block, Use<Instruction>[]> {
  const edges = new Map<Block, Use<Instruction>[]>();
  for (const use of block.uses) {
    const from = use.user.block;
    const known = edges.get(from);
    if (known) known.push(use);
    else edges.set(from, [use]);
  }
  return edges;
}

/** Sends edges that enter one block through a new block. Its phis merge the values that came along them. */
export function splitEdges(edges: readonly Use<Instruction>[], name = ''): Block {
  const [{ user: branch, index: position }] = edges;
  const block = branch.operands[position] as Block;
  const fn = block.parent!;
  const middle = fn.addBlock(name, block);
  Builder.atEnd(middle).br(block).debugLoc = branch.debugLoc;
  for (const { user, index } of edges) user.setOperand(index, middle);
  const sources = edges.map(({ user }) => user.block);
  for (const phi of block.phis) {
    const values = sources.map((from) => phi.incomingFor(from)!);
    for (let at = sources.length - 1; at > 0; at--) phi.removeEdge(sources[at]);
    const kept = phi.positionsOf(sources[0]).at(-1)!;
    phi.setIncomingBlock(kept, middle);
    if (values.every((value) => value === values[0])) continue;
    const merged = createInstruction('phi', phi.type, values, { name: suffixed(phi, '.ph'), incomingBlocks: sources });
    merged.debugLoc = phi.debugLoc;
    phi.setOperand(kept, merged.insertBefore(middle.last!));
  }
  return middle;
}

/** Sends all edges from the given predecessors through one new block. */
export function splitPredecessors(
  block: Block,
  predecessors: Iterable<Block>,
  name = suffixed(block, '.split'),
): Block {
  const edges = edgesInto(block);
  return splitEdges(
    [...new Set(predecessors)].flatMap((from) => edges.get(from)!),
    name,
  );
}

/** Puts a new block on the way from one block to another. */
export function splitEdge(
  from: Block,
  to: Block,
  name = from.name && to.name && `${from.name}.${to.name}_crit_edge`,
): Block {
  const user = from.last!;
  // Whichever end has fewer edges is searched.
  const edges =
    user.operands.length <= to.useCount
      ? user.operands.flatMap((operand, index) => (operand === to ? [{ user, index }] : []))
      : to.uses.filter((use) => use.user === user);
  if (!edges.length) throw new Error('there is no edge between these blocks');
  const middle = splitEdges(edges, name);
  return from.parent!.insertBlock(middle, from.next);
}

export interface Conditional {
  /** Runs if the condition holds, and branches to `tail`. */
  readonly ifTrue: Block;
  /** Starts with the instruction at which the block was split. */
  readonly tail: Block;
}

/** Makes `if (condition) { }` ahead of `before`. Fill the new block with `Builder.atEnd`. */
export function insertIfThen(
  condition: Value,
  before: Instruction,
  names: { ifTrue?: string; tail?: string } = {},
): Conditional {
  const head = before.block;
  const tail = splitBlock(before, names.tail);
  const ifTrue = addArm(tail, names.ifTrue);
  head.last!.setOperands([condition, ifTrue, tail]);
  return { ifTrue, tail };
}

/** Makes `if (condition) { } else { }` ahead of `before`. */
export function insertIfThenElse(
  condition: Value,
  before: Instruction,
  names: { ifTrue?: string; ifFalse?: string; tail?: string } = {},
): Conditional & { readonly ifFalse: Block } {
  const head = before.block;
  const { ifTrue, tail } = insertIfThen(condition, before, names);
  const ifFalse = addArm(tail, names.ifFalse);
  head.last!.setOperand(2, ifFalse);
  return { ifTrue, ifFalse, tail };
}

function addArm(tail: Block, name = ''): Block {
  const arm = tail.parent!.addBlock(name, tail);
  Builder.atEnd(arm).br(tail).debugLoc = tail.first!.debugLoc;
  return arm;
}

/** Gives a block a terminator whose edges are among those of the old one. Phis lose the edges that are gone. */
export function replaceTerminator(block: Block, replacement: Instruction): void {
  const old = block.last!;
  const kept = new Map<Block, number>();
  for (const successor of replacement.successors) kept.set(successor, (kept.get(successor) ?? 0) + 1);
  for (const successor of old.successors) {
    const count = kept.get(successor);
    if (count) kept.set(successor, count - 1);
    else for (const phi of successor.phis) phi.removeEdge(block);
  }
  if (kept.size) replacement.setMetadata('llvm.loop', old.getMetadata('llvm.loop'));
  if (old.isUsed) old.replaceAllUsesWith(poison(old.type));
  replacement.debugLoc ??= old.debugLoc;
  replacement.sourceOffset = old.sourceOffset;
  old.erase();
  block.insert(replacement);
}

/** Makes the block branch to one of its successors alone. */
export const branchOnlyTo = (block: Block, target: Block): void =>
  replaceTerminator(block, createInstruction('br', VOID, [target]));

/** Replaces `first` and the rest of its block by `unreachable`. */
export function makeUnreachable(first: Instruction): void {
  const { block } = first;
  const end = createInstruction('unreachable', VOID, []);
  const kept = first.prev;
  replaceTerminator(block, end);
  while (end.prev !== kept) {
    const dead = end.prev!;
    if (dead.isUsed) dead.replaceAllUsesWith(poison(dead.type));
    dead.erase();
  }
}

/** Erases the blocks that the entry does not lead to. One whose address is taken stays, holding only `unreachable`. */
export function removeUnreachableBlocks(fn: Func): void {
  const { blocks } = fn;
  const isReached = filled(blocks.length, false);
  const reached = [fn.entry];
  isReached[0] = true;
  for (let at = 0; at < reached.length; at++) {
    const { successors } = reached[at];
    for (let edge = 0; edge < successors.length; edge++) {
      if (!isReached[successors[edge].position]) reached.push(successors[edge]);
      isReached[successors[edge].position] = true;
    }
  }
  if (reached.length === blocks.length) return;
  const dead = blocks.filter((_, position) => !isReached[position]);
  const named = new Set(dead.filter((block) => block.isAddressTaken));
  for (const block of named) if (!block.first!.is('unreachable')) makeUnreachable(block.first!);
  if (named.size < dead.length) fn.eraseBlocks(dead.filter((block) => !named.has(block)));
}
