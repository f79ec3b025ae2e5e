/** Checks a function's body: its blocks, its phis, its instructions, and that definitions dominate their uses. */
import { type DominatorTree, dominatorTreeOf, type FlowGraph } from '../analysis/dominator-tree.ts';
import { Block } from '../ir/block.ts';
import { Constant } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import { Instruction } from '../ir/instruction.ts';
import { Argument, LocalValue } from '../ir/local-value.ts';
import { type MetadataValue, ValueMetadata } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import type { Value } from '../ir/value.ts';
import { valueNamer } from '../text/print.ts';
import { attachmentProblem } from './attachments.ts';
import { constantProblem, invalid } from './globals.ts';
import { instructionProblem } from './instructions.ts';

/** Throws a `UserError` at the first fault. */
export function verifyFunction(fn: Func): void {
  const { blocks } = fn;
  for (let index = 0; index < blocks.length; index++) checkTerminator(blocks[index], fn);
  const dominators = blocks.length > 1 || blocks[0]?.successors.length ? dominatorTreeOf(fn) : undefined;
  const intoEntry = dominators?.graph.predecessors[0];
  if (intoEntry?.length) throw invalid(blocks[intoEntry[0]].last, 'nothing may branch to the entry block');
  for (let index = 0; index < blocks.length; index++) checkBlock(blocks[index], fn, dominators);
}

function checkTerminator(block: Block, fn: Func): void {
  const { last } = block;
  if (!last?.info.terminator) throw invalid(last ?? block, `the block ${valueNamer(fn)(block)} has no terminator`);
  const { operands } = last;
  for (let index = 0; index < operands.length; index++) {
    const target = operands[index];
    if (target instanceof Block && target.parent !== fn)
      throw invalid(last, 'this branches to a block that is not in the function');
  }
  const problem = instructionProblem(last, fn);
  if (problem !== undefined) throw invalid(last, problem);
}

function checkBlock(block: Block, fn: Func, dominators: DominatorTree | undefined): void {
  block.numberInstructions();
  let pastPhis = false;
  for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
    const { form, terminator } = instruction.info;
    let problem: string | undefined;
    if (form !== Form.phi) pastPhis = true;
    else if (pastPhis) problem = 'phis must stand at the start of their block';
    else if (instruction === block.first) checkPhis(block, dominators?.graph);
    if (!terminator) problem ??= instructionProblem(instruction, fn);
    else if (instruction !== block.last) problem = 'a terminator must be the last instruction of its block';
    problem ??= operandProblem(instruction, block, fn, dominators);
    if (instruction.attached.length !== 0) problem ??= attachmentProblem(instruction);
    if (problem !== undefined) throw invalid(instruction, problem);
  }
}

function checkPhis(block: Block, graph: FlowGraph | undefined): void {
  const predecessors = graph?.predecessors[block.position] ?? [];
  for (let phi = block.first; phi?.is('phi'); phi = phi.next) {
    const { incomingBlocks, operands } = phi;
    if (incomingBlocks.length !== predecessors.length)
      throw invalid(
        phi,
        `this phi has ${incomingBlocks.length} incoming values, but its block has ${predecessors.length} incoming edges`,
      );
    // Predecessors are listed in the order of the blocks.
    const order = incomingBlocks.map((_, index) => index);
    if (order.length > 2) order.sort((a, b) => incomingBlocks[a].position - incomingBlocks[b].position);
    else if (order.length === 2 && incomingBlocks[0].position > incomingBlocks[1].position) order.reverse();
    for (let rank = 0; rank < order.length; rank++) {
      const from = incomingBlocks[order[rank]];
      const edge = graph!.blocks[predecessors[rank]];
      if (from !== edge)
        throw invalid(
          phi,
          `the blocks of this phi are not those that branch here, which are ${predecessors
            .map((index) => graph!.blocks[index])
            .map(valueNamer(block.parent!))
            .join(', ')}`,
        );
      if (
        rank > 0 &&
        predecessors[rank - 1] === predecessors[rank] &&
        operands[order[rank - 1]] !== operands[order[rank]]
      ) {
        throw invalid(phi, `this phi has two different values for ${valueNamer(block.parent!)(from)}`);
      }
    }
  }
}

function operandProblem(
  user: Instruction,
  block: Block,
  fn: Func,
  dominators: DominatorTree | undefined,
): string | undefined {
  const { operands } = user;
  const isPhi = user.info.form === Form.phi;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (operand instanceof Instruction) {
      const { parent } = operand;
      if (parent === block && !isPhi && operand.order < user.order) continue;
      if (parent?.parent !== fn)
        return `this uses an instruction that ${operand.erased ? 'was erased' : 'is not in the function'}`;
      if (!dominators?.isAvailableFor(operand, { user, index }))
        return `${valueNamer(fn)(operand)} does not dominate this use of it`;
    } else if (operand instanceof Constant) {
      if (operand.useLog === null) continue;
      const problem = constantProblem(operand, fn.parent);
      if (problem !== undefined) return problem;
      const isCallee = user.info.form === Form.call && index === operands.length - 1;
      if (!isCallee && operand instanceof Func && operand.isIntrinsic) return 'an intrinsic has no address';
    } else if (!belongsTo(operand, fn)) return 'this uses a value of another function';
    else if (operand instanceof Block && !user.info.terminator && user.info.form !== Form.call)
      return 'only a terminator can use a block';
  }
  return undefined;
}

function belongsTo(operand: Value, fn: Func): boolean {
  if (operand instanceof Argument || operand instanceof Block) return operand.parent === fn;
  const { metadata } = operand as MetadataValue;
  return !(metadata instanceof ValueMetadata && metadata.value instanceof LocalValue) || metadata.value.func === fn;
}
