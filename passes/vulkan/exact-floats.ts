/**
 * Vulkan lets a driver fuse and reorder floating-point arithmetic unless it is told not to. LLVM's default is the opposite.
 *
 *   fmul float %a, %b   ->   fmul float %a, %b, !spirv.Decorations !{!{i32 NoContraction}}
 */
import { CFG, Flag, type Func, type FunctionPass, pass } from 'passmill';
import { decorate, decorationsOf } from '../spirv/dialect.ts';
import { Decoration } from '../spirv/enums.generated.ts';

@pass({
  name: 'vulkan-keep-floats-exact',
  summary: 'Forbid the driver to fuse arithmetic that has no fast-math flags',
  preserves: [CFG],
  role: 'lowering',
})
export class KeepFloatsExact implements FunctionPass {
  run(fn: Func): void {
    for (const inst of fn.instructions) {
      if (!inst.is('fadd', 'fsub', 'fmul', 'fdiv') || inst.flags & (Flag.contract | Flag.reassoc)) continue;
      if (!decorationsOf(inst).some((node) => node.number(0) === Decoration.NoContraction))
        decorate(inst, Decoration.NoContraction);
    }
  }
}
