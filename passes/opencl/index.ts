/** OpenCL C's builtins and conventions, to SPIR-V friendly IR and back. */
import { definePlugin } from 'passmill';
import { LowerAnnotations } from './annotations.ts';
import { OpenclFromSpirv } from './from-spirv.ts';
import { PlaceGlobals } from './globals.ts';
import { HandleTypes } from './handle-types.ts';
import { LowerOpenclIntrinsics } from './intrinsics.ts';
import { PrepareKernels } from './kernels.ts';
import { LoopHints } from './loop-hints.ts';
import { JoinParallelEdges } from './parallel-edges.ts';
import { OPENCL_LOWERING, REGULARIZING } from './pipeline.ts';
import { OpenclToSpirv } from './to-spirv.ts';

export default definePlugin({
  name: 'opencl',
  apiVersion: 1,
  prefix: 'opencl-',
  passes: [
    LowerAnnotations,
    PrepareKernels,
    PlaceGlobals,
    HandleTypes,
    OpenclToSpirv,
    LowerOpenclIntrinsics,
    JoinParallelEdges,
    LoopHints,
    OpenclFromSpirv,
  ],
  pipelines: [OPENCL_LOWERING, REGULARIZING],
});
