/** From any IR to the IR that the SPIR-V writer takes for a shader. */
import { type PassClass, pipeline, type Step } from 'passmill';
import { ConvertToOpaquePointers } from '../generic/convert/opaque-pointers.ts';
import { Dce } from '../generic/dce.ts';
import { EarlyCse } from '../generic/early-cse.ts';
import { FixIrreducible } from '../generic/fix-irreducible.ts';
import { Sroa } from '../generic/sroa/sroa.ts';
import { LowerAtomics } from '../spirv/atomics.ts';
import { LowerBooleans } from '../spirv/booleans.ts';
import { LowerConstantExpressions } from '../spirv/constant-expressions.ts';
import { LowerFreeze } from '../spirv/freeze.ts';
import { ResolveHandleChoices } from '../spirv/handle-choices.ts';
import { LegalizeIntegers } from '../spirv/integers.ts';
import { LegalizeVectors } from '../spirv/vectors.ts';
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
import { PromoteReferences } from './promote-references.ts';

const forShaders = (pass: PassClass): Step => ({ pass, parameters: 'shader' });

const EXPOSE_REFERENCES: readonly Step[] = [InlineReferences, PromoteReferences];

const lowering = (tidiesUp: boolean): Step[] => [
  LowerFreeze,
  forShaders(LowerAtomics),
  forShaders(LegalizeVectors),
  LowerMath,
  // Not later, where it would drop the chains whose indices are all zero.
  ...(tidiesUp ? [EarlyCse] : []),
  LowerConstantExpressions,
  ResolvePointerChoices,
  ExpandCopies,
  LowerTexels,
  ResolveHandleChoices,
  FormAccessChains,
  forShaders(LegalizeVectors),
  LowerBooleans,
  LegalizeIntegers,
  ...(tidiesUp ? [Dce] : []),
  CheckInterface,
  FixIrreducible,
  Structurize,
];

export const VulkanLegalize = pipeline({
  name: 'vulkan-legalize',
  summary: 'Give a shader logical addressing and structured control flow',
  steps: [LowerConstantExpressions, ...EXPOSE_REFERENCES, ...lowering(true)],
});

/** For the IR of clang's HLSL front end. Drivers optimize on their own, so this only tidies up after itself. */
export const vulkanPipeline = (optLevel: number): Step[] => [
  ConvertToOpaquePointers,
  LowerEntryPoints,
  LowerConstantExpressions,
  LowerConstantBuffers,
  ...EXPOSE_REFERENCES,
  ...(optLevel ? [Sroa] : []),
  KeepFloatsExact,
  LowerResources,
  LowerHlslIntrinsics,
  ...lowering(optLevel > 0),
];

export const VulkanFromHlsl = pipeline({
  name: 'vulkan-from-hlsl',
  summary: 'All that passmill llc -O2 runs for a Vulkan target',
  steps: vulkanPipeline(2),
});
