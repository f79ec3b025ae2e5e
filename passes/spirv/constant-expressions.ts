/**
 * Turns the constant expressions in a function into instructions, so that later passes see one form of each operation.
 *
 *   store i32 0, ptr getelementptr (i32, ptr @g, i32 1)   ->   %0 = getelementptr i32, ptr @g, i32 1
 *                                                              store i32 0, ptr %0
 */
import {
  CFG,
  type Constant,
  ConstantAggregate,
  ConstantExpr,
  expandConstantExpressions,
  type Func,
  type FunctionPass,
  type Instruction,
  pass,
  type Value,
} from 'passmill';
import { instructionsWhere } from './dialect.ts';

/** Most aggregates are vectors of numbers. */
const isPlain = ({ operands }: Constant): boolean => operands.every((member) => !member.operands.length);

function mayHoldExpression({ operands }: Instruction): boolean {
  for (let index = 0; index < operands.length; index++) {
    const { constructor } = operands[index];
    if (constructor === ConstantExpr || (constructor === ConstantAggregate && !isPlain(operands[index] as Constant)))
      return true;
  }
  return false;
}

@pass({
  name: 'spirv-lower-constant-expressions',
  summary: 'Turn constant expressions into instructions',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerConstantExpressions implements FunctionPass {
  run(fn: Func): void {
    // Within a block, an expression is computed once.
    const computed = new Map<Value, Instruction>();
    for (const user of instructionsWhere(fn, mayHoldExpression)) {
      const original = user.is('phi') ? [] : [...user.operands];
      original.forEach((operand, index) => {
        if (computed.get(operand)?.parent === user.parent) user.setOperand(index, computed.get(operand)!);
      });
      expandConstantExpressions(user);
      original.forEach((operand, index) => {
        if (operand instanceof ConstantExpr) computed.set(operand, user.operands[index] as Instruction);
      });
    }
  }
}
