/** Lowering for Vulkan shaders. */
import { definePlugin } from 'passmill';
import { CheckInterface } from './check-interface.ts';
import { Structurize } from './control-flow/structurize.ts';
import { KeepFloatsExact } from './exact-floats.ts';
import { LowerConstantBuffers } from './hlsl/constant-buffers.ts';
import { LowerEntryPoints } from './hlsl/entry-points.ts';
import { LowerHlslIntrinsics } from './hlsl/intrinsics.ts';
import { LowerResources } from './hlsl/resources.ts';
import { InlineReferences } from './inline.ts';
import { LowerMath } from './math.ts';
import { FormAccessChains } from './memory/access-chains.ts';
import { ExpandCopies } from './memory/copies.ts';
import { ResolvePointerChoices } from './memory/pointer-choices.ts';
import { LowerTexels } from './memory/texels.ts';
import { VulkanFromHlsl, VulkanLegalize } from './pipelines.ts';
import { PromoteReferences } from './promote-references.ts';

export default definePlugin({
  name: 'vulkan',
  apiVersion: 1,
  prefix: 'vulkan-',
  passes: [
    CheckInterface,
    ExpandCopies,
    FormAccessChains,
    InlineReferences,
    KeepFloatsExact,
    LowerConstantBuffers,
    LowerEntryPoints,
    LowerHlslIntrinsics,
    LowerMath,
    LowerResources,
    LowerTexels,
    PromoteReferences,
    ResolvePointerChoices,
    Structurize,
  ],
  pipelines: [VulkanLegalize, VulkanFromHlsl],
});
