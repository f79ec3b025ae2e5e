import { pipeline } from 'passmill';
import { LowerAtomics } from '../spirv/atomics.ts';
import { LowerBooleans } from '../spirv/booleans.ts';
import { LowerConstantExpressions } from '../spirv/constant-expressions.ts';
import { LowerFreeze } from '../spirv/freeze.ts';
import { ResolveHandleChoices } from '../spirv/handle-choices.ts';
import { LegalizeIntegers } from '../spirv/integers.ts';
import { OrderBlocks } from '../spirv/order-blocks.ts';
import { LegalizeVectors } from '../spirv/vectors.ts';
import { LowerAnnotations } from './annotations.ts';
import { PlaceGlobals } from './globals.ts';
import { HandleTypes } from './handle-types.ts';
import { LowerOpenclIntrinsics } from './intrinsics.ts';
import { PrepareKernels } from './kernels.ts';
import { LoopHints } from './loop-hints.ts';
import { JoinParallelEdges } from './parallel-edges.ts';
import { OpenclToSpirv } from './to-spirv.ts';

export const OPENCL_LOWERING = pipeline({
  name: 'opencl-lowering',
  summary: 'From the IR of an OpenCL front end to SPIR-V friendly IR',
  steps: [
    LowerAnnotations,
    PrepareKernels,
    PlaceGlobals,
    // Early, since code that cannot be reached may be such as no other pass expects.
    OrderBlocks,
    HandleTypes,
    LowerFreeze,
    ResolveHandleChoices,
    OpenclToSpirv,
    LowerConstantExpressions,
    LowerAtomics,
    LegalizeVectors,
    LowerOpenclIntrinsics,
    LowerBooleans,
    LegalizeIntegers,
    JoinParallelEdges,
    LoopHints,
  ],
});

/** The part of the lowering whose result is still plain IR, with the front end's own builtins. */
export const REGULARIZING = pipeline({
  name: 'opencl-regularize',
  summary: 'Rewrite the types and operations that SPIR-V lacks',
  steps: [OrderBlocks, LowerFreeze, LowerConstantExpressions, LegalizeVectors, LowerBooleans, LegalizeIntegers],
});
