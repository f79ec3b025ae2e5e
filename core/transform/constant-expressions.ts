/** Turning constant expressions into instructions. */
import { createInstruction } from '../ir/any-instruction.ts';
import { Builder } from '../ir/builder.ts';
import { type Constant, ConstantAggregate, ConstantExpr, int, numberOf, undef } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { type Opcode, OPCODES } from '../ir/opcodes.ts';
import { UserError } from '../ir/source.ts';
import { I32, isAggregate } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** The instruction, in no block, that computes the expression from `operands`. */
export function expressionInstruction(
  expression: ConstantExpr,
  operands: readonly Value[] = expression.operands,
): Instruction {
  const { opcode, type, details } = expression;
  if (!(opcode in OPCODES)) throw new UserError(`no instruction computes a '${opcode}' constant`);
  if (opcode !== 'shufflevector')
    return createInstruction(opcode as Opcode, type, operands, { ...details, path: details.indices });
  const mask = Array.from(
    { length: type.kind === 'vector' ? type.length : 0 },
    (_, lane) => numberOf(expression.operands[2].member(lane)) ?? -1,
  );
  return createInstruction(opcode, type, operands.slice(0, 2), { mask });
}

const holdsExpression = (value: Value): value is Constant =>
  value instanceof ConstantExpr || (value instanceof ConstantAggregate && value.operands.some(holdsExpression));

/** Inserts the members into `whole` below `path`. Those of a nested aggregate go straight to their place. */
function insertMembers(whole: Value, members: Constant, path: readonly number[], builder: Builder): Value {
  return members.operands.reduce<Value>((filled, member, index) => {
    if (member instanceof ConstantAggregate && isAggregate(member.type) && holdsExpression(member))
      return insertMembers(filled, member, [...path, index], builder);
    const value = materialize(member, builder);
    return members.type.kind === 'vector'
      ? builder.insertElement(filled, value, int(I32, index))
      : builder.insertValue(filled, value, [...path, index]);
  }, whole);
}

function materialize(value: Value, builder: Builder): Value {
  if (!holdsExpression(value)) return value;
  if (!(value instanceof ConstantExpr)) return insertMembers(undef(value.type), value, [], builder);
  const operands = value.operands.map((operand) => materialize(operand, builder));
  return builder.insert(expressionInstruction(value, operands));
}

/** Computes the constant expressions among the operands ahead of the user, or for a phi in the blocks that they come from. */
export function expandConstantExpressions(user: Instruction): void {
  if (!user.operands.some(holdsExpression) || user.is('landingpad')) return;
  // Equal operands stay equal, as the edges from one block to a phi must.
  const made = new Map<Value, Value>();
  user.operands.forEach((operand, index) => {
    const from = user.is('phi') ? user.incomingBlocks[index] : undefined;
    const key = from ?? operand;
    if (!made.has(key))
      made.set(key, materialize(operand, (from ? Builder.atEnd(from) : Builder.before(user)).unfolded()));
    user.setOperand(index, made.get(key)!);
  });
}
