/**
 * Erases instructions that nothing uses and that have no effect, and then those that only they used.
 *
 *   %a = add i32 %x, 1
 *   %b = mul i32 %a, 2      ->      ret i32 %x
 *   ret i32 %x
 */
import { CFG, eraseIfDead, type Func, type FunctionPass, type Instruction, isTriviallyDead, pass } from 'passmill';

@pass({ name: 'dce', summary: 'Erase unused instructions that have no effect', preserves: [CFG], role: 'optimization' })
export class Dce implements FunctionPass {
  run(fn: Func): void {
    const dead: Instruction[] = [];
    for (const block of fn.blocks) {
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        if (isTriviallyDead(instruction)) dead.push(instruction);
    }
    eraseIfDead(dead);
  }
}
