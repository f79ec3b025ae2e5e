/**
 * Turns constant expressions into instructions, so that the passes that replace a global can replace all its uses.
 *   load i32, ptr getelementptr (i32, ptr @g, i32 1)  ->  %0 = getelementptr i32, ptr @g, i32 1
 *                                                         load i32, ptr %0
 */
import { CFG, expandConstantExpressions, type Func, type FunctionPass, pass } from 'passmill';

@pass({
  name: 'igc-break-const-expr',
  summary: 'Turn constant expressions into instructions',
  role: 'lowering',
  preserves: [CFG],
})
export class BreakConstExpr implements FunctionPass {
  run(fn: Func): void {
    fn.instructions.forEach(expandConstantExpressions);
  }
}
