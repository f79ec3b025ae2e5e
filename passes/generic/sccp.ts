/**
 * Sparse conditional constant propagation (Wegman and Zadeck, 1991). It takes every value for a constant and every
 * block for dead until shown otherwise, so it finds constants that go round a loop.
 *
 *     loop: %x = phi i32 [ 1, %entry ], [ %y, %loop ]
 *           %y = mul i32 %x, %x                          ->    %x and %y are 1
 */
import {
  type Block,
  branchOnlyTo,
  Constant,
  ConstantInt,
  type DataLayout,
  foldInstruction,
  type Func,
  type FunctionPass,
  Instruction,
  pass,
  removeUnreachableBlocks,
  type Value,
} from 'passmill';
import { intOf } from 'passmill/low-level';
import { successorFor } from './simplifycfg/terminators.ts';

/** The only block that a terminator can go to when its condition has this value. */
const takenSuccessor = (terminator: Instruction, condition: Constant | undefined): Block | undefined =>
  condition instanceof ConstantInt && terminator.is('br', 'switch') ? successorFor(terminator, condition) : undefined;

const conditionOf = (terminator: Instruction): Value | undefined =>
  terminator.is('br', 'switch') ? terminator.condition : undefined;

/** An input that decides the result alone: 0 for `and` and `mul`, -1 for `or`. */
function absorbing(instruction: Instruction, input: Constant | undefined): Constant | undefined {
  const constant = input && intOf(input);
  return (instruction.opcode === 'or' ? constant?.isAllOnes : constant?.isZero) ? input : undefined;
}

/** A block is swept after those that dominate it, so an operand that has no constant is known to vary. */
class Solver {
  readonly constants = new Map<Instruction, Constant>();
  /** For each block that may run, the blocks that it may be entered from. */
  readonly entries = new Map<Block, Set<Block>>();
  private readonly swept = new Set<Block | undefined>();
  private readonly newBlocks: Block[];
  /** The values that were taken for constants, and whose users do not know better yet. */
  private readonly refuted: Instruction[] = [];
  private readonly layout: DataLayout;

  constructor(fn: Func) {
    this.layout = fn.module.dataLayout;
    this.entries.set(fn.entry, new Set());
    this.newBlocks = [fn.entry];
    while (this.refuted.length || this.newBlocks.length) {
      const value = this.refuted.pop();
      if (value) this.revisitUsers(value);
      else this.sweep(this.newBlocks.pop()!);
    }
  }

  constantOf(value: Value | undefined): Constant | undefined {
    return value instanceof Constant ? value : this.constants.get(value as Instruction);
  }

  private sweep(block: Block): void {
    this.swept.add(block);
    for (let instruction = block.firstNonPhi; instruction; instruction = instruction.next) {
      const constant = instruction.info.pinned ? undefined : this.evaluate(instruction);
      if (constant) this.constants.set(instruction, constant);
    }
    this.leave(block.last!);
  }

  /** The instruction may also yield `found`, so it varies unless that is its constant. */
  private meet(instruction: Instruction, found: Constant | undefined): void {
    if (found !== this.constants.get(instruction) && this.constants.delete(instruction)) this.refuted.push(instruction);
  }

  private leave(terminator: Instruction): void {
    const taken = takenSuccessor(terminator, this.constantOf(conditionOf(terminator)));
    for (const successor of taken ? [taken] : terminator.successors) this.enter(successor, terminator.block);
  }

  private enter(block: Block, from: Block): void {
    let entries = this.entries.get(block);
    if (!entries) {
      this.entries.set(block, (entries = new Set()));
      this.newBlocks.push(block);
    } else if (entries.has(from)) return;
    entries.add(from);
    for (let phi = block.first!; phi.is('phi'); phi = phi.next!) {
      const input = this.constantOf(phi.incomingFor(from));
      if (entries.size > 1) this.meet(phi, input);
      else if (input) this.constants.set(phi, input);
    }
  }

  /** A phi looks only at the input that changed, which keeps one with many inputs linear. */
  private revisitUsers(value: Instruction): void {
    for (const { user, index } of value.uses) {
      if (user.is('phi')) {
        if (this.entries.get(user.block)?.has(user.incomingBlocks[index])) this.meet(user, undefined);
      } else if (this.constants.has(user)) this.meet(user, this.evaluate(user));
      else if (user.isTerminator && this.swept.has(user.parent)) this.leave(user);
    }
  }

  private evaluate(instruction: Instruction): Constant | undefined {
    const { operands } = instruction;
    if (instruction.is('select')) {
      const condition = this.constantOf(operands[0]);
      const picked = condition && intOf(condition);
      if (picked) return this.constantOf(operands[picked.isZero ? 2 : 1]);
      const ifTrue = this.constantOf(operands[1]);
      if (!condition) return ifTrue === this.constantOf(operands[2]) ? ifTrue : undefined;
    }
    let known = 0;
    while (known < operands.length && this.constantOf(operands[known])) known++;
    if (known === operands.length)
      return foldInstruction(
        instruction,
        operands.map((operand) => this.constantOf(operand)!),
        this.layout,
      );
    if (!instruction.is('and', 'mul', 'or')) return undefined;
    return absorbing(instruction, this.constantOf(operands[0]) ?? this.constantOf(operands[1]));
  }
}

@pass({ name: 'sccp', summary: 'Propagate constants along the branches that can be taken', role: 'optimization' })
export class Sccp implements FunctionPass {
  run(fn: Func): void {
    const solver = new Solver(fn);
    const { cfgEdits } = fn;
    for (const block of solver.entries.keys()) {
      const taken = takenSuccessor(block.last!, solver.constantOf(conditionOf(block.last!)));
      if (taken) branchOnlyTo(block, taken);
    }
    for (const [instruction, constant] of solver.constants) if (!instruction.erased) instruction.replaceWith(constant);
    if (fn.cfgEdits !== cfgEdits) removeUnreachableBlocks(fn);
  }
}
