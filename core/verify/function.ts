/** Checks a function's body: its blocks, its phis, its instructions, and that definitions dominate their uses. */
import { type DominatorTree, dominatorTreeOf, type FlowGraph } from '../analysis/dominator-tree.ts';
import type { Block } from '../ir/block.ts';
import type { Constant } from '../ir/constants.ts';
import { Func } from '../ir/function.ts';
import type { GlobalValue } from '../ir/globals.ts';
import type { Instruction } from '../ir/instruction.ts';
import { type Argument, LocalValue } from '../ir/local-value.ts';
import { type MetadataValue, NO_ATTACHMENTS, ValueMetadata } from '../ir/metadata.ts';
import { Form } from '../ir/opcodes.ts';
import { kindOf, type Value, ValueKind } from '../ir/value.ts';
import type { PhiInst } from '../ir/views.ts';
import { valueNamer } from '../text/print.ts';
import { attachmentProblem } from './attachments.ts';
import { constantProblem, invalid } from './globals.ts';
import { instructionProblem, type Problem } from './instructions.ts';

/** Throws a `UserError` at the first fault. */
export function verifyFunction(fn: Func): void {
  const { blocks } = fn;
  for (let index = 0; index < blocks.length; index++) checkTerminator(blocks[index], fn);
  const dominators =
    blocks.length > 1 || (blocks.length === 1 && branches(blocks[0])) ? dominatorTreeOf(fn) : undefined;
  const intoEntry = dominators?.graph.predecessors[0];
  if (intoEntry?.length) throw invalid(blocks[intoEntry[0]].last, 'nothing may branch to the entry block');
  for (let index = 0; index < blocks.length; index++) checkBlock(blocks[index], fn, dominators);
}

const branches = (block: Block): boolean => block.last!.info.form !== Form.ret;

function checkTerminator(block: Block, fn: Func): void {
  const { last } = block;
  if (!last?.info.terminator) throw invalid(last ?? block, `the block ${valueNamer(fn)(block)} has no terminator`);
  const { operands } = last;
  for (let index = 0; index < operands.length; index++) {
    if (kindOf(operands[index]) === ValueKind.block && (operands[index] as Block).parent !== fn)
      throw invalid(last, 'this branches to a block that is not in the function');
  }
  const problem = instructionProblem(last, fn);
  if (problem !== undefined) throw invalid(last, problem);
}

function checkBlock(block: Block, fn: Func, dominators: DominatorTree | undefined): void {
  block.numberInstructions();
  let pastPhis = false;
  for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
    const { operands } = instruction;
    const { form, terminator } = instruction.info;
    let problem: Problem;
    if (form !== Form.phi) pastPhis = true;
    else if (pastPhis) problem = 'phis must stand at the start of their block';
    else if (instruction === block.first) checkPhis(block, dominators?.graph);
    if (!terminator) problem ??= instructionProblem(instruction, fn);
    else if (instruction !== block.last) problem = 'a terminator must be the last instruction of its block';
    // Most operands are plain constants, or come from earlier in the block.
    for (let index = 0; problem === undefined && index < operands.length; index++) {
      const operand = operands[index];
      const kind = kindOf(operand);
      if (kind === ValueKind.instruction) {
        const definition = operand as Instruction;
        if (definition.parent !== block || form === Form.phi || definition.order >= instruction.order)
          problem = dominanceProblem(definition, instruction, index, fn, dominators);
      } else if (kind !== ValueKind.literal) problem = operandProblem(operand, kind, instruction, index, fn);
    }
    if (instruction.attached !== NO_ATTACHMENTS) problem ??= attachmentProblem(instruction);
    if (problem !== undefined) throw invalid(instruction, problem);
  }
}

function checkPhis(block: Block, graph: FlowGraph | undefined): void {
  const predecessors = graph?.predecessors[block.position] ?? [];
  const fitsIn = (order: readonly number[], incoming: readonly Block[]): boolean => {
    for (let rank = 0; rank < order.length; rank++)
      if (incoming[order[rank]] !== graph!.blocks[predecessors[rank]]) return false;
    return true;
  };
  let order: readonly number[] | undefined;
  for (let phi = block.first; phi?.is('phi'); phi = phi.next) {
    const { incomingBlocks, operands } = phi;
    if (incomingBlocks.length !== predecessors.length) throw wrongEdges(phi, graph);
    // The phis of a block mostly list their edges alike.
    if (order === undefined || !fitsIn(order, incomingBlocks)) {
      order = inBlockOrder(incomingBlocks);
      if (!fitsIn(order, incomingBlocks)) throw wrongEdges(phi, graph);
    }
    for (let rank = 1; rank < order.length; rank++) {
      if (predecessors[rank - 1] === predecessors[rank] && operands[order[rank - 1]] !== operands[order[rank]])
        throw invalid(
          phi,
          `this phi has two different values for ${valueNamer(block.parent!)(incomingBlocks[order[rank]])}`,
        );
    }
  }
}

const FEW_EDGES = 32;

/** The positions in the list, sorted as predecessors are. */
function inBlockOrder(blocks: readonly Block[]): readonly number[] {
  if (blocks.length > FEW_EDGES) return [...blocks.keys()].sort((a, b) => blocks[a].position - blocks[b].position);
  // For a short list, sorting by insertion is many times faster than the call above.
  const order = Array<number>(blocks.length);
  for (let index = 0; index < blocks.length; index++) {
    let rank = index;
    for (; rank > 0 && blocks[order[rank - 1]].position > blocks[index].position; rank--) order[rank] = order[rank - 1];
    order[rank] = index;
  }
  return order;
}

function wrongEdges(phi: PhiInst, graph: FlowGraph | undefined): Error {
  const { block, incomingBlocks } = phi;
  const sources = graph?.predecessors[block.position].map((index) => graph.blocks[index]) ?? [];
  return invalid(
    phi,
    incomingBlocks.length === sources.length
      ? `the blocks of this phi are not those that branch here, which are ${sources.map(valueNamer(block.parent!)).join(', ')}`
      : `this phi has ${incomingBlocks.length} incoming values, but its block has ${sources.length} incoming edges`,
  );
}

function dominanceProblem(
  definition: Instruction,
  user: Instruction,
  index: number,
  fn: Func,
  dominators: DominatorTree | undefined,
): Problem {
  const { parent } = definition;
  if (parent?.parent !== fn)
    return `this uses an instruction that ${definition.erased ? 'was erased' : 'is not in the function'}`;
  const isPhi = user.info.form === Form.phi;
  const at = isPhi ? (user.detail as Block[])[index] : user.parent!;
  const isAvailable =
    definition.info.terminator || (at === parent && !isPhi)
      ? dominators?.isAvailableFor(definition, { user, index })
      : dominators?.tree.dominates(parent.position, at.position);
  return isAvailable ? undefined : `${valueNamer(fn)(definition)} does not dominate this use of it`;
}

const FOREIGN = 'this uses a value of another function';

function operandProblem(operand: Value, kind: ValueKind, user: Instruction, index: number, fn: Func): Problem {
  const { form, terminator } = user.info;
  switch (kind) {
    case ValueKind.constant:
      return constantProblem(operand as Constant, fn.parent);
    case ValueKind.argument:
      return (operand as Argument).parent === fn ? undefined : FOREIGN;
    case ValueKind.block:
      if ((operand as Block).parent !== fn) return FOREIGN;
      return terminator || form === Form.call ? undefined : 'only a terminator can use a block';
    case ValueKind.global: {
      if ((operand as GlobalValue).parent !== fn.parent) return constantProblem(operand as GlobalValue, fn.parent);
      const isCallee = form === Form.call && index === user.operands.length - 1;
      return !isCallee && operand instanceof Func && operand.isIntrinsic ? 'an intrinsic has no address' : undefined;
    }
    default: {
      const { metadata } = operand as MetadataValue;
      const local = metadata instanceof ValueMetadata ? metadata.value : undefined;
      return local instanceof LocalValue && local.func !== fn ? FOREIGN : undefined;
    }
  }
}
