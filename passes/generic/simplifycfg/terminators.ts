/** Branches and switches that have fewer real targets than they name. */
import {
  type Block,
  type BranchInst,
  branchOnlyTo,
  Builder,
  ConstantInt,
  eraseIfDead,
  type Instruction,
  m,
  match,
  replaceTerminator,
  type SwitchInst,
  Undef,
  type Value,
  VOID,
} from 'passmill';
import { createInstruction } from 'passmill/low-level';

const NEGATION = m.oneUse(m.not(m.value('inner')));

/** The first instruction that is no debug record, from `start` on. */
export function skipDebug(start: Instruction): Instruction {
  let instruction = start;
  while (instruction.isDebug()) instruction = instruction.next!;
  return instruction;
}

/** A valid run never gets there. One whose address is taken is part of a structure that a back end wants. */
const isDeadEnd = (block: Block): boolean => skipDebug(block.first!).is('unreachable') && !block.isAddressTaken;

const branchOn = (condition: Value, ifTrue: Block, ifFalse: Block): BranchInst =>
  createInstruction('br', VOID, [condition, ifTrue, ifFalse]);

/** The successor that a branch or switch takes when its condition is `value`. */
export function successorFor(terminator: BranchInst | SwitchInst, value: ConstantInt): Block {
  if (terminator.is('br')) return terminator.successors[value.isZero ? 1 : 0];
  const position = terminator.operands.indexOf(value, 2);
  return position < 0 ? terminator.defaultBlock : (terminator.operands[position + 1] as Block);
}

function foldBranch(branch: BranchInst, condition: Value): void {
  const ifTrue = branch.operands[1] as Block;
  const ifFalse = branch.operands[2] as Block;
  if (ifTrue === ifFalse || isDeadEnd(ifFalse)) return branchOnlyTo(branch.block, ifTrue);
  if (isDeadEnd(ifTrue)) return branchOnlyTo(branch.block, ifFalse);
  const negated = condition.is('xor') && !branch.getMetadata('prof') ? match(condition, NEGATION) : undefined;
  if (negated) branch.setOperands([negated.inner, ifFalse, ifTrue]);
}

function foldSwitch(terminator: SwitchInst): void {
  const { block, condition, cases: all } = terminator;
  if (condition.is('select') && condition.ifTrue instanceof ConstantInt && condition.ifFalse instanceof ConstantInt) {
    const [ifTrue, ifFalse] = [successorFor(terminator, condition.ifTrue), successorFor(terminator, condition.ifFalse)];
    if (ifTrue === ifFalse) return branchOnlyTo(block, ifTrue);
    return replaceTerminator(block, branchOn(condition.condition, ifTrue, ifFalse));
  }
  const possible = all.filter((entry) => !isDeadEnd(entry.block));
  const fallback = (isDeadEnd(terminator.defaultBlock) && possible.at(-1)?.block) || terminator.defaultBlock;
  const cases = possible.filter((entry) => entry.block !== fallback);
  if (!cases.length) return branchOnlyTo(block, fallback);
  if (cases.length === 1) {
    const isMatch = Builder.before(terminator).icmp('eq', condition, cases[0].value, 'cond');
    return replaceTerminator(block, branchOn(isMatch, cases[0].block, fallback));
  }
  if (cases.length === all.length) return;
  const operands = [condition, fallback, ...cases.flatMap((entry) => [entry.value, entry.block])];
  replaceTerminator(block, createInstruction('switch', VOID, operands));
}

/** Drops the edges of the block's terminator that are never taken, or that say the same as another. */
export function foldTerminator(block: Block): void {
  const terminator = block.last!;
  if (!terminator.is('br', 'switch')) return;
  const { condition } = terminator;
  if (!condition) return;
  if (condition instanceof ConstantInt) branchOnlyTo(block, successorFor(terminator, condition));
  else if (condition instanceof Undef) branchOnlyTo(block, terminator.successors.at(-1)!);
  else if (terminator.is('br')) foldBranch(terminator, condition);
  else foldSwitch(terminator);
  if (terminator.erased || terminator.condition !== condition) eraseIfDead(condition);
}
