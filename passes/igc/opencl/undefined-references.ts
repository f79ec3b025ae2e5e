/**
 * Reports what a linker would: functions and variables that are used but not defined. Builtins that later passes
 * resolve are fine. It also drops the variables that nothing can refer to.
 *   declare void @foo(), and a call to it  ->  error: undefined reference to `foo'
 */
import { CFG, Diagnostics, type GlobalValue, type Module, type ModulePass, pass } from 'passmill';
import { REFERENCED_INDIRECTLY } from './support/linking.ts';

const RESOLVED_LATER =
  /^(llvm\.|printf$|__builtin_IB|__builtin_bf16|__igcbuiltin_|__(translate|bindless)_sampler_initializer|(_Z2[01]__spirv_|__spirv_|__builtin_spirv_Op)(SampledImage|VmeImageINTEL)|__bufferboundschecking\.)/;

@pass({
  name: 'undefined-references',
  summary: 'Report functions and variables that are used but not defined',
  inject: [Diagnostics],
  preserves: [CFG],
  role: 'lowering',
})
export class UndefinedReferences implements ModulePass {
  constructor(private readonly diagnostics: Diagnostics) {}

  runOnModule(module: Module): void {
    for (const variable of module.variables) {
      // The runtime links these.
      const isExternal = variable.linkage === 'external' || variable.linkage === 'common';
      if (variable.linkage === 'appending' || (isExternal && (!variable.unnamedAddr || variable.isUsed))) continue;
      if (variable.isDeclaration) this.reportIfUsed(variable);
      else if (!variable.isUsed) variable.erase();
    }
    for (const fn of module.functions)
      if (fn.isDeclaration && !RESOLVED_LATER.test(fn.name) && !fn.hasAttribute(REFERENCED_INDIRECTLY))
        this.reportIfUsed(fn);
  }

  private reportIfUsed(global: GlobalValue): void {
    if (global.isUsed) this.diagnostics.error(`undefined reference to \`${global.name}'`, global);
  }
}
