/** OpenCL C kernels as Vulkan compute shaders, with the interface of clspv. */
import { definePlugin } from 'passmill';
import { BindArguments } from './bind-arguments.ts';
import { BUILTIN_PASSES } from './builtins/index.ts';
import { CheckCalls } from './check-calls.ts';
import { MarkCoherent } from './coherence.ts';
import { WidenBytes } from './widen-bytes.ts';
import { Workarounds } from './workarounds.ts';
import { LowerImages } from './images.ts';
import { Clspv } from './pipeline.ts';
import { PrepareProgram } from './prepare.ts';
import { LowerPrintf } from './printf.ts';
import { MoveProgramData } from './program-data.ts';
import { VectorsOfThree } from './vectors-of-three.ts';
import { LowerWorkItems } from './work-items.ts';

export default definePlugin({
  name: 'clspv-passes',
  apiVersion: 1,
  prefix: 'clspv-',
  passes: [
    BindArguments,
    CheckCalls,
    LowerImages,
    LowerPrintf,
    LowerWorkItems,
    MoveProgramData,
    PrepareProgram,
    MarkCoherent,
    VectorsOfThree,
    WidenBytes,
    Workarounds,
    ...BUILTIN_PASSES,
  ],
  pipelines: [Clspv],
});
