/** Trading branches for a little needless work. Nothing that has an effect, may trap or is convergent is moved. */
import {
  type Block,
  bool,
  type BranchInst,
  Builder,
  type Handles,
  type Instruction,
  isAggregate,
  isSafeToSpeculate,
  type PhiInst,
  type Value,
  VOID,
} from 'passmill';
import { createInstruction, dropGuardedFacts, onlyIncoming } from 'passmill/low-level';
import { onlySuccessor } from './forward.ts';

const SLOW = 4;

function costOf(instruction: Instruction): number {
  if (instruction.isDebug() || instruction.is('bitcast')) return 0;
  if (!isSafeToSpeculate(instruction)) return Infinity;
  if (instruction.is('udiv', 'sdiv', 'urem', 'srem') || instruction.is('fdiv', 'frem')) return SLOW;
  return instruction.is('call', 'load') ? SLOW / 2 : 1;
}

/** The cost of always running the block, or infinity once that is over the budget. */
function speculationCost(block: Block, budget: number): number {
  if (block.useCount !== 1 || block.isAddressTaken) return Infinity;
  let cost = 0;
  for (let instruction = block.first!; instruction !== block.last; instruction = instruction.next!) {
    if ((cost += costOf(instruction)) > budget) return Infinity;
  }
  return cost;
}

function hoistBody(block: Block, before: Instruction): void {
  for (const instruction of block.instructions) {
    if (instruction.isDebug()) instruction.erase();
    else if (instruction !== block.last) dropGuardedFacts(instruction.insertBefore(before));
  }
}

/** The phis of `join` that tell two of its predecessors apart, unless one of them cannot become a select. */
function phisToSelect(join: Block, first: Block, second: Block, handles: Handles): PhiInst[] | undefined {
  const differing = join.phis.filter((phi) => phi.incomingFor(first) !== phi.incomingFor(second));
  return differing.some((phi) => isAggregate(phi.type) || handles.has(phi)) ? undefined : differing;
}

function eraseArm(arm: Block): void {
  arm.last!.erase();
  arm.erase();
}

const MAX_SELECTS = 4;

/** Where two targets of a branch meet, if each is that block or goes straight there. */
function joinOf(ifTrue: Block, ifFalse: Block): Block | undefined {
  const afterTrue = onlySuccessor(ifTrue);
  const afterFalse = onlySuccessor(ifFalse);
  if (afterTrue && (afterTrue === afterFalse || afterTrue === ifFalse)) return afterTrue;
  return afterFalse === ifTrue ? afterFalse : undefined;
}

/** Turns an `if` or an `if`-`else` whose arms are cheap into selects. */
export function convertToSelects(head: Block, budget: number, handles: Handles): boolean {
  const branch = head.last!;
  if (!branch.is('br') || !branch.condition) return false;
  const ifTrue = branch.operands[1] as Block;
  const ifFalse = branch.operands[2] as Block;
  const join = joinOf(ifTrue, ifFalse);
  if (!join || ifTrue === ifFalse || ifTrue === head || ifFalse === head) return false;
  const fromTrue = ifTrue === join ? head : ifTrue;
  const fromFalse = ifFalse === join ? head : ifFalse;
  let cost = fromTrue === head ? 0 : speculationCost(fromTrue, budget);
  if (cost <= budget && fromFalse !== head) cost += speculationCost(fromFalse, budget);
  const selected = cost <= budget && phisToSelect(join, fromTrue, fromFalse, handles);
  if (!selected || selected.length > MAX_SELECTS) return false;
  flatten(branch, join, fromTrue, fromFalse);
  return true;
}

/** `fromTrue` and `fromFalse` are the blocks from which each way comes to the join: an arm, or that of the branch. */
function flatten(branch: BranchInst, join: Block, fromTrue: Block, fromFalse: Block): void {
  const head = branch.block;
  const condition = branch.condition!;
  const arms = [fromTrue, fromFalse].filter((block) => block !== head);
  const loopId = [head, ...arms].map((block) => block.last!.getMetadata('llvm.loop')).find(Boolean);
  for (const arm of arms) hoistBody(arm, branch);
  const builder = Builder.before(branch);
  for (const phi of join.phis) {
    const [ifTrue, ifFalse] = [phi.removeEdge(fromTrue), phi.removeEdge(fromFalse)];
    const merged = ifTrue === ifFalse ? ifTrue : builder.select(condition, ifTrue, ifFalse, { flags: phi.flags });
    phi.addIncoming(merged, head);
    if (phi.operands.length > 1 || join === head) continue;
    if (ifTrue !== ifFalse && merged.is('select')) {
      merged.takeName(phi);
      merged.debugLoc = phi.debugLoc ?? merged.debugLoc;
    }
    phi.replaceWith(onlyIncoming(phi)!);
  }
  const jump = createInstruction('br', VOID, [join]);
  branch.replaceWith(jump);
  jump.setMetadata('llvm.loop', loopId);
  arms.forEach(eraseArm);
}

/** Makes one branch of two that share a target: `if (a) if (b) x` becomes `if (a && b) x`. */
export function mergeConditions(block: Block, budget: number, handles: Handles): boolean {
  const second = block.last!;
  if (!second.is('br') || !second.condition) return false;
  const head = block.onlyPredecessor;
  const first = head?.last;
  if (!head || head === block || !first?.is('br') || !first.condition) return false;
  const shared = first.operands[first.operands[1] === block ? 2 : 1] as Block;
  if ((shared === second.operands[1]) === (shared === second.operands[2])) return false;
  if (first.getMetadata('llvm.loop') && second.getMetadata('llvm.loop')) return false;
  const selected = phisToSelect(shared, head, block, handles);
  if (!selected || speculationCost(block, budget) + selected.length > budget) return false;
  joinBranches(first, second, shared);
  return true;
}

function joinBranches(first: BranchInst, second: BranchInst, shared: Block): void {
  const [head, block] = [first.block, second.block];
  const [ifTrue, ifFalse] = second.successors;
  const entersIfTrue = first.operands[1] === block;
  hoistBody(block, first);
  const builder = Builder.before(first);
  const choose = (entered: Value, skipped: Value, name?: string): Value =>
    builder.select(first.condition!, entersIfTrue ? entered : skipped, entersIfTrue ? skipped : entered, name);
  for (const phi of shared.phis) {
    const [entered, skipped] = [phi.removeEdge(block), phi.incomingFor(head)!];
    if (entered !== skipped) phi.setOperand(phi.positionsOf(head)[0], choose(entered, skipped));
  }
  (shared === ifTrue ? ifFalse : ifTrue).replacePhiPredecessor(block, head);
  // A select, since the second condition may be poison where the first kept it from being used.
  const merged = choose(second.condition!, bool(shared === ifTrue), head.name && 'or.cond');
  first.setOperands([merged, ifTrue, ifFalse]);
  first.setMetadata('prof', undefined);
  first.setMetadata('llvm.loop', first.getMetadata('llvm.loop') ?? second.getMetadata('llvm.loop'));
  eraseArm(block);
}
