/** Reports each call of a function that has no body and that no pass has lowered, at its source line. */
import { builtinName, CFG, Diagnostics, type Module, type ModulePass, pass } from 'passmill';
import { spirvFunction } from '../spirv/dialect.ts';

@pass({
  name: 'clspv-check-calls',
  summary: 'Refuse the calls of functions that have no body',
  inject: [Diagnostics],
  preserves: [CFG],
  role: 'lowering',
})
export class CheckCalls implements ModulePass {
  constructor(private readonly diagnostics: Diagnostics) {}

  runOnModule(module: Module): void {
    for (const fn of module.functions) {
      if (!fn.isDeclaration || fn.isIntrinsic || spirvFunction(fn) || fn.name.startsWith('vulkan.')) continue;
      const name = builtinName(fn.name);
      const problem =
        name === fn.name ? 'is called but not defined' : 'is neither defined nor a builtin that Vulkan can run';
      for (const call of fn.callers) this.diagnostics.error(`'${name}' ${problem}`, call);
    }
  }
}
