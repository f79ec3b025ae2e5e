/** The back end for Vulkan shaders. */
import { vulkanPipeline } from '../../passes/vulkan/pipelines.ts';
import { VulkanTarget } from '../../passes/vulkan/target.ts';
import { writeSpirv } from '../spirv/writer/module-writer.ts';
import { VulkanEnvironment } from '../spirv/writer/vulkan-environment.ts';
import type { Job, Plan } from './backends.ts';
import { spirvOutput } from './spirv-output.ts';

export function plan({ session, fileType, optLevel }: Job): Plan {
  return {
    steps: vulkanPipeline(optLevel),
    format: spirvOutput(fileType, (module) => writeSpirv(module, new VulkanEnvironment(session.get(VulkanTarget)))),
  };
}
