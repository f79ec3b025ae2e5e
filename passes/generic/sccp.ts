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
  intOf,
  pass,
  removeUnreachableBlocks,
  type Value,
} from 'passmill';
import { successorFor } from './simplifycfg/terminators.ts';

const VARIES = 'varies';
/** Undefined while no execution is known to reach the value. */
type State = Constant | typeof VARIES | undefined;

const meet = (a: State, b: State): State => (!a || a === b ? b : b ? VARIES : a);

/** The only block that a terminator can go to when its condition has this value. */
const takenSuccessor = (terminator: Instruction, condition: State): Block | undefined =>
  condition instanceof ConstantInt && terminator.is('br', 'switch') ? successorFor(terminator, condition) : undefined;

const conditionOf = (terminator: Instruction): Value | undefined =>
  terminator.is('br', 'switch') ? terminator.condition : undefined;

class Solver {
  readonly states = new Map<Instruction, State>();
  /** For each block that may run, the blocks that it may be entered from. */
  readonly entries = new Map<Block, Set<Block | undefined>>();
  private readonly newBlocks: Block[] = [];
  private readonly changed: Instruction[] = [];
  private readonly layout: DataLayout;

  constructor(fn: Func) {
    this.layout = fn.module.dataLayout;
    this.enter(fn.entry, undefined);
    while (this.changed.length || this.newBlocks.length) {
      const value = this.changed.pop();
      if (value) this.visitUsers(value);
      else for (let next = this.newBlocks.pop()!.firstNonPhi; next; next = next.next) this.visit(next);
    }
  }

  stateOf(value: Value | undefined): State {
    return value instanceof Instruction ? this.states.get(value) : value instanceof Constant ? value : VARIES;
  }

  private lower(instruction: Instruction, state: State): void {
    const before = this.states.get(instruction);
    const after = meet(before, state);
    if (after === before) return;
    this.states.set(instruction, after);
    this.changed.push(instruction);
  }

  private enter(block: Block, from: Block | undefined): void {
    let entries = this.entries.get(block);
    if (!entries) {
      this.entries.set(block, (entries = new Set()));
      this.newBlocks.push(block);
    }
    if (entries.has(from)) return;
    entries.add(from);
    if (from) for (const phi of block.phis) this.lower(phi, this.stateOf(phi.incomingFor(from)));
  }

  /** A phi looks only at the input that changed, which keeps one with many inputs linear. */
  private visitUsers(value: Instruction): void {
    for (const { user, index } of value.uses) {
      const entries = this.entries.get(user.block);
      if (!entries) continue;
      if (!user.is('phi')) this.visit(user);
      else if (entries.has(user.incomingBlocks[index])) this.lower(user, this.stateOf(value));
    }
  }

  private visit(instruction: Instruction): void {
    if (instruction.type.kind !== 'void' && this.states.get(instruction) !== VARIES)
      this.lower(instruction, this.evaluate(instruction));
    const condition = instruction.isTerminator ? this.stateOf(conditionOf(instruction)) : undefined;
    if (!condition) return;
    const taken = takenSuccessor(instruction, condition);
    for (const successor of taken ? [taken] : instruction.successors) this.enter(successor, instruction.block);
  }

  private evaluate(instruction: Instruction): State {
    if (instruction.info.pinned) return VARIES;
    const inputs = instruction.operands.map((operand) => this.stateOf(operand));
    if (instruction.is('select') && inputs[0]) {
      const picked = inputs[0] === VARIES ? undefined : intOf(inputs[0]);
      if (picked) return inputs[picked.isZero ? 2 : 1];
      if (inputs[0] === VARIES) return meet(inputs[1], inputs[2]);
    }
    if (inputs.includes(undefined)) return undefined;
    if (!inputs.includes(VARIES)) return foldInstruction(instruction, inputs as Constant[], this.layout) ?? VARIES;
    if (!instruction.is('and', 'mul', 'or')) return VARIES;
    const absorbs = (input: State): boolean => {
      const constant = input instanceof Constant ? intOf(input) : undefined;
      return (instruction.opcode === 'or' ? constant?.isAllOnes : constant?.isZero) ?? false;
    };
    return inputs.find(absorbs) ?? VARIES;
  }
}

@pass({ name: 'sccp', summary: 'Propagate constants along the branches that can be taken', role: 'optimization' })
export class Sccp implements FunctionPass {
  run(fn: Func): void {
    const solver = new Solver(fn);
    const { cfgEdits } = fn;
    for (const block of solver.entries.keys()) {
      const taken = takenSuccessor(block.last!, solver.stateOf(conditionOf(block.last!)));
      if (taken) branchOnlyTo(block, taken);
    }
    for (const [instruction, state] of solver.states)
      if (state instanceof Constant && !instruction.erased) instruction.replaceWith(state);
    if (fn.cfgEdits !== cfgEdits) removeUnreachableBlocks(fn);
  }
}
