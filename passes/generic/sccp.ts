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
  /** The blocks that may run. Those up to `sweptCount` are done. */
  readonly reached: Block[];
  /** By a block's index: its place in `reached`, or 0 until it is entered. */
  private readonly places: Int32Array;
  /** For each reached block that has phis, the blocks that it may be entered from. */
  private readonly entries = new Map<Block, Set<Block>>();
  private sweptCount = 0;
  /** The values that were taken for constants, and whose users do not know better yet. */
  private readonly refuted: Instruction[] = [];
  private readonly layout: DataLayout;

  constructor(fn: Func) {
    this.layout = fn.module.dataLayout;
    this.reached = [fn.entry];
    this.places = new Int32Array(fn.blocks.length);
    while (this.refuted.length || this.sweptCount < this.reached.length) {
      const value = this.refuted.pop();
      if (value) this.revisitUsers(value);
      else this.sweep(this.reached[this.sweptCount++]);
    }
  }

  constantOf(value: Value | undefined): Constant | undefined {
    return value instanceof Constant ? value : this.constants.get(value as Instruction);
  }

  private isSwept(block: Block): boolean {
    const place = this.places[block.index];
    return place < this.sweptCount && this.reached[place] === block;
  }

  private sweep(block: Block): void {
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
    const targets = taken ? [taken] : terminator.successors;
    for (let edge = 0; edge < targets.length; edge++) this.enter(targets[edge], terminator.block);
  }

  private enter(block: Block, from: Block): void {
    this.places[block.index] ||= this.reached.push(block) - 1;
    if (block.first!.opcode !== 'phi') return;
    let entries = this.entries.get(block);
    if (!entries) this.entries.set(block, (entries = new Set()));
    else if (entries.has(from)) return;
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
      else if (user.isTerminator && this.isSwept(user.block)) this.leave(user);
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
    for (const block of solver.reached) {
      const taken = takenSuccessor(block.last!, solver.constantOf(conditionOf(block.last!)));
      if (taken) branchOnlyTo(block, taken);
    }
    for (const [instruction, constant] of solver.constants) if (!instruction.erased) instruction.replaceWith(constant);
    if (fn.cfgEdits !== cfgEdits) removeUnreachableBlocks(fn);
  }
}
