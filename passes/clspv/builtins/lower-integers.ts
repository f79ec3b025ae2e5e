/**
 * Lowers the builtins on integers and lanes that Vulkan has instructions for, or that are cheaper once their arguments
 * are known: wide products, dot products, bit fields, `any`, `all` and shuffles.
 *
 *   call i32 @_Z6mul_hijj(i32 %a, i32 %b)   ->   extractvalue (call @__spirv_UMulExtended(%a, %b)), 1
 */
import { CFG, type Module, type ModulePass, pass } from 'passmill';
import { rowOf } from '../../opencl/builtins/site.ts';
import { spirvVersion } from '../../spirv/grammar.ts';
import { VulkanTarget } from '../../vulkan/target.ts';
import { ArgumentOptions, type ArgumentSettings } from '../options.ts';
import { dotProduct } from './dot-products.ts';
import { otherIntegerBuiltins } from './integer.ts';
import { BuiltinOptions, type BuiltinSettings } from './options.ts';
import { integerBuiltin, rewriteBuiltins } from './rewrite.ts';
import { LATE_SELECTION } from './selection.ts';

@pass({
  name: 'clspv-lower-integers',
  summary: 'Lower wide products, dot products, bit fields and shuffles',
  inject: [BuiltinOptions, ArgumentOptions, VulkanTarget],
  preserves: [CFG],
  role: 'lowering',
})
export class LowerIntegerBuiltins implements ModulePass {
  constructor(
    private readonly settings: BuiltinSettings,
    private readonly storage: ArgumentSettings,
    private readonly target: VulkanTarget,
  ) {}

  runOnModule(module: Module): void {
    const support = { hasInstructions: this.target.maxVersion >= spirvVersion(1, 6), hasBytes: this.storage.hasBytes };
    rewriteBuiltins(
      module,
      (name) =>
        integerBuiltin(name, (isUnsigned) => otherIntegerBuiltins(isUnsigned, this.settings.avoidsWideProducts)) ??
        rowOf(LATE_SELECTION, name) ??
        dotProduct(name, support),
    );
  }
}
