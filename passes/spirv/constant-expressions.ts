/**
 * Turns the constant expressions in a function into instructions, so that later passes see one form of each operation.
 *
 *   store i32 0, ptr getelementptr (i32, ptr @g, i32 1)   ->   %0 = getelementptr i32, ptr @g, i32 1
 *                                                              store i32 0, ptr %0
 */
import {
  Builder,
  CFG,
  Constant,
  ConstantAggregate,
  ConstantExpr,
  createInstruction,
  errorAt,
  type Func,
  type FunctionPass,
  type Instruction,
  numberOf,
  type Opcode,
  OPCODES,
  pass,
  poison,
  type Value,
} from 'passmill';

/** The instruction, in no block, that computes the expression from `operands`. */
export function expressionInstruction(
  expression: ConstantExpr,
  operands: readonly Value[] = expression.operands,
): Instruction {
  const { opcode, type, details } = expression;
  if (!(opcode in OPCODES)) throw errorAt(undefined, `'${opcode}' constants have no SPIR-V form`);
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

function materialize(value: Value, b: Builder): Value {
  if (!holdsExpression(value)) return value;
  const operands = value.operands.map((operand) => materialize(operand, b));
  if (value instanceof ConstantExpr) return b.insert(expressionInstruction(value, operands));
  return operands.reduce<Value>(
    (whole, member, index) =>
      value.type.kind === 'vector' ? b.insertElement(whole, member, index) : b.insertValue(whole, member, index),
    poison(value.type),
  );
}

@pass({
  name: 'spirv-lower-constant-expressions',
  summary: 'Turn constant expressions into instructions',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerConstantExpressions implements FunctionPass {
  run(fn: Func): void {
    for (const user of fn.instructions) {
      if (!user.operands.some(holdsExpression)) continue;
      user.operands.forEach((operand, index) => {
        if (!user.is('phi')) return user.setOperand(index, materialize(operand, Builder.before(user).unfolded()));
        // Edges from one block must carry one value.
        const from = user.incomingBlocks[index];
        const first = user.incomingBlocks.indexOf(from);
        user.setOperand(
          index,
          first < index ? user.operands[first] : materialize(operand, Builder.atEnd(from).unfolded()),
        );
      });
    }
  }
}
