/**
 * Turns calls of OpenCL C builtins into SPIR-V friendly IR.
 *
 *   call @_Z3maxjj(%a, %b)          ->   call @__spirv_ocl_u_max(%a, %b)
 *   call @_Z13get_global_idj(0)     ->   extractelement (load @__spirv_BuiltInGlobalInvocationId), 0
 */
import { builtinName, type Module, type ModulePass, pass, UserError } from 'passmill';
import { baseName, spirvFunction } from '../spirv/dialect.ts';
import { SpirvTarget } from '../spirv/target.ts';
import { dropBlockAddresses } from './builtins/enqueue.ts';
import { rewriteBuiltin } from './builtins/families.ts';
import { misfit } from './builtins/site.ts';
import { addImpliedFlags } from './float-classes.ts';

@pass({
  name: 'opencl-to-spirv',
  summary: 'Turn OpenCL C builtins into SPIR-V instructions',
  inject: [SpirvTarget],
  role: 'lowering',
  after: ['opencl-handle-types'],
})
export class OpenclToSpirv implements ModulePass {
  constructor(private readonly target: SpirvTarget) {}

  runOnModule(module: Module): void {
    dropBlockAddresses(module);
    for (const fn of module.functions) {
      if (!fn.isDeclaration || fn.isIntrinsic) continue;
      const instruction = spirvFunction(fn);
      const name = baseName(fn.name);
      // Clang mangles all builtins but its own helpers and printf. A plain `sin` is the program's.
      const mayBeBuiltin = builtinName(fn.name) !== fn.name || name.startsWith('__') || name === 'printf';
      if (mayBeBuiltin && fn.attributes.result.has('nofpclass') && fn.returnType.scalar.kind === 'float')
        for (const call of fn.callers) addImpliedFlags(call, fn, instruction?.entry.name ?? name);
      try {
        if (instruction) rewriteBuiltin(fn, (family) => family.tidy?.(instruction, this.target));
        else if (mayBeBuiltin) rewriteBuiltin(fn, (family) => family.toSpirv(name, this.target));
      } catch (error) {
        // The rewrites take the builtin's signature for granted, and a declaration may have any.
        throw error instanceof UserError ? error : misfit(fn.callers[0]);
      }
    }
  }
}
