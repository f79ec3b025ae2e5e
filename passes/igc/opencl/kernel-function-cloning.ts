/**
 * Gives a kernel that is also called a plain copy for its callers, since a kernel's arguments are lowered in ways that
 * only suit an entry point.
 *   call @kernel(...)  ->  call @kernel.1(...), an internal copy
 */
import { cloneFunction, type ModulePass, pass } from 'passmill';
import { IgcFunctions } from '../services/index.ts';

@pass({
  name: 'igc-kernel-function-cloning',
  summary: 'Copy each kernel that is called as a function',
  role: 'lowering',
  inject: [IgcFunctions],
})
export class KernelFunctionCloning implements ModulePass {
  constructor(private readonly functions: IgcFunctions) {}

  runOnModule(): void {
    const called = this.functions.kernels.filter((kernel) => kernel.callers.length);
    // Without a table, the copies would pass for kernels because of their calling convention.
    if (called.length) this.functions.beginChange();
    for (const kernel of called) {
      const copy = cloneFunction(kernel, kernel.name);
      copy.linkage = 'internal';
      copy.visibility = '';
      for (const call of kernel.callers) call.callee = copy;
    }
  }
}
