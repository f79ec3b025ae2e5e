/**
 * Turns the `llvm.spv.*` intrinsics, except those on resources, into SPIR-V instructions and built-in variables.
 *
 *   call float @llvm.spv.wave.readlane.f32(float %x, i32 %lane)   ->   call float @__spirv_GroupNonUniformShuffle(3, %x, %lane)
 */
import { CFG, type Module, type ModulePass, pass } from 'passmill';
import { spirvVersion } from '../../spirv/grammar.ts';
import { lowerIntrinsics } from '../../spirv/intrinsics.ts';
import { VulkanTarget } from '../target.ts';
import { arithmeticIntrinsics } from './arithmetic.ts';
import { checkedExpansions } from './signatures.ts';
import { THREAD_INTRINSICS } from './threads.ts';
import { WAVE_INTRINSICS } from './waves.ts';

@pass({
  name: 'vulkan-lower-hlsl-intrinsics',
  summary: 'Turn the llvm.spv intrinsics into SPIR-V instructions',
  inject: [VulkanTarget],
  preserves: [CFG],
  role: 'lowering',
  after: ['vulkan-lower-entry-points'],
})
export class LowerHlslIntrinsics implements ModulePass {
  constructor(private readonly target: VulkanTarget) {}

  runOnModule(module: Module): void {
    const { target } = this;
    const hasDot = target.minVersion >= spirvVersion(1, 6) || target.allowsExtension('SPV_KHR_integer_dot_product');
    lowerIntrinsics(
      module,
      checkedExpansions({ ...WAVE_INTRINSICS, ...THREAD_INTRINSICS, ...arithmeticIntrinsics(hasDot) }),
    );
  }
}
