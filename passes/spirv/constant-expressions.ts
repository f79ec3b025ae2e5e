/**
 * Turns the constant expressions in a function into instructions, so that later passes see one form of each operation.
 *
 *   store i32 0, ptr getelementptr (i32, ptr @g, i32 1)   ->   %0 = getelementptr i32, ptr @g, i32 1
 *                                                              store i32 0, ptr %0
 */
import { CFG, expandConstantExpressions, type Func, type FunctionPass, pass } from 'passmill';

@pass({
  name: 'spirv-lower-constant-expressions',
  summary: 'Turn constant expressions into instructions',
  preserves: [CFG],
  role: 'lowering',
})
export class LowerConstantExpressions implements FunctionPass {
  run(fn: Func): void {
    fn.instructions.forEach(expandConstantExpressions);
  }
}
