/** Guarding instructions with a branch, in time that is linear however many of them share a block. */
import { type Block, Builder, type Instruction, splitBlock, type Value } from 'passmill';

/** Makes each instruction, given in program order, the first of a new block. Returns the branch to each block. */
export function splitAhead(instructions: readonly Instruction[]): Instruction[] {
  return instructions
    .toReversed()
    .map((instruction) => splitBlock(instruction, '').prev!.terminator!)
    .reverse();
}

/** A new block ahead of `target` that branches to it. */
export function addBlockBefore(target: Block, name: string, like: Instruction): Block {
  const block = target.func!.addBlock(name, target);
  Builder.atEnd(block).br(target).debugLoc = like.debugLoc;
  return block;
}

/** Puts two named arms, of which the condition picks one, between a branch and its only target. */
export function fork(branch: Instruction, condition: Value, ifTrue: string, ifFalse: string): Block[] {
  const [target] = branch.successors;
  const arms = [ifTrue, ifFalse].map((name) => addBlockBefore(target, name, branch));
  branch.setOperands([condition, ...arms]);
  return arms;
}
