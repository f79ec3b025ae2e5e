/**
 * Replaces instructions by constants or by values that already exist. It makes no new instruction.
 *
 *     %a = add i32 %x, %y
 *     %b = sub i32 %a, %y    ->    ret i32 %x
 *     ret i32 %b
 */
import {
  type Analysis,
  CFG,
  Dominators,
  type DominatorTree,
  eraseIfDead,
  type Func,
  type FunctionPass,
  type Instruction,
  pass,
  simplifyInstruction,
  type Value,
} from 'passmill';

@pass({
  name: 'instsimplify',
  summary: 'Replace instructions by values that already exist',
  inject: [Dominators],
  preserves: [CFG],
  role: 'optimization',
})
export class InstSimplify implements FunctionPass {
  constructor(private readonly dominators: Analysis<DominatorTree>) {}

  run(fn: Func): void {
    const dominators = this.dominators.of(fn);
    const layout = fn.module.dataLayout;
    const maybeDead: Value[] = [];
    // A set visits what is added while it is walked.
    const pending = new Set<Instruction>(dominators.reversePostOrder.flatMap((block) => block.instructions));
    for (const instruction of pending) {
      pending.delete(instruction);
      const simpler = simplifyInstruction(instruction, layout, dominators);
      if (!simpler) continue;
      for (const user of instruction.users)
        if (user !== instruction && dominators.isReachable(user.block)) pending.add(user);
      instruction.replaceWith(simpler);
      for (const operand of instruction.operands) maybeDead.push(operand);
    }
    eraseIfDead(maybeDead);
  }
}
