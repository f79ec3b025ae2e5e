/** The back end for OpenCL kernels: the same passes and writer as `passmill llvm-spirv`. */
import { OPENCL_LOWERING } from '../../passes/opencl/pipeline.ts';
import { openclSpirv } from '../spirv/writer/opencl-environment.ts';
import type { Job, Plan } from './backends.ts';
import { spirvOutput } from './spirv-output.ts';

export function plan({ session, fileType }: Job): Plan {
  return { steps: [OPENCL_LOWERING], format: spirvOutput(fileType, (module) => openclSpirv(module, session)) };
}
