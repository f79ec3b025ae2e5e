/**
 * Turns SPIR-V friendly IR into calls of OpenCL C builtins. An instruction that has no builtin stays as it is.
 *
 *   call @_Z17__spirv_ocl_u_maxjj(%a, %b)   ->   call @_Z3maxjj(%a, %b)
 */
import { type Module, type ModulePass, option, options, type OptionsOf, pass } from 'passmill';
import { builtInNamed, spirvFunction } from '../spirv/dialect.ts';
import { convertVectorCasts } from './builtins/conversions.ts';
import { rewriteBuiltin } from './builtins/families.ts';
import { hasOpenclName, type OpenclVersion } from './builtins/site.ts';
import { readThroughCalls } from './builtins/work-items.ts';

export const BuiltinOptions = options({
  environment: option.choice(
    'spirv-target-env',
    ['CL1.2', 'CL2.0', 'SPV-IR'],
    undefined,
    'How IR that is read from SPIR-V spells builtins',
  ),
  format: option.choice(
    'spirv-builtin-format',
    ['function', 'global'],
    'function',
    'How SPV-IR spells built-in variables',
  ),
});

export function raiseBuiltins(
  module: Module,
  environment: OpenclVersion | 'SPV-IR',
  format: 'function' | 'global',
): void {
  const isFriendly = environment === 'SPV-IR';
  if (!isFriendly) module.definitions.forEach(convertVectorCasts);
  for (const variable of module.variables) {
    if (builtInNamed(variable.name) && !(isFriendly && format === 'global'))
      readThroughCalls(variable, isFriendly ? 'spirv' : 'opencl');
  }
  if (isFriendly) return;
  const instructions = module.functions.filter((fn) => spirvFunction(fn) && fn.functionType.parts.every(hasOpenclName));
  for (const fn of instructions) rewriteBuiltin(fn, (family) => family.toOpencl(spirvFunction(fn)!, environment));
  for (const fn of instructions) if (!fn.erased && !fn.isUsed) fn.erase();
}

@pass({
  name: 'opencl-from-spirv',
  summary: 'Turn SPIR-V instructions into OpenCL C builtins',
  inject: [BuiltinOptions],
  role: 'lowering',
})
export class OpenclFromSpirv implements ModulePass {
  constructor(private readonly options: OptionsOf<typeof BuiltinOptions>) {}

  runOnModule(module: Module): void {
    raiseBuiltins(module, this.options.environment ?? 'CL1.2', this.options.format);
  }
}
