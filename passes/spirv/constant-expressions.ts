/**
 * Turns the constant expressions in a function into instructions, so that later passes see one form of each operation.
 *
 *   store i32 0, ptr getelementptr (i32, ptr @g, i32 1)   ->   %0 = getelementptr i32, ptr @g, i32 1
 *                                                              store i32 0, ptr %0
 */
import { CFG, ConstantExpr, expandConstantExpressions, type Func, type FunctionPass, pass, type Value } from 'passmill';

const isExpression = (value: Value): boolean => value instanceof ConstantExpr;

@pass({
  name: 'spirv-lower-constant-expressions',
  summary: 'Turn constant expressions into instructions',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerConstantExpressions implements FunctionPass {
  run(fn: Func): void {
    for (const block of fn.blocks) {
      // Within a block, an expression is computed once.
      const computed = new Map<Value, Value>();
      for (const user of block.instructions) {
        const original = !user.is('phi') && user.operands.some(isExpression) ? [...user.operands] : [];
        original.forEach((operand, index) => user.setOperand(index, computed.get(operand) ?? operand));
        expandConstantExpressions(user);
        original.forEach((operand, index) => isExpression(operand) && computed.set(operand, user.operands[index]));
      }
    }
  }
}
