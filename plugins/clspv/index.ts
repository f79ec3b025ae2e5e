/** The commands `clspv` and `clspv-reflection`. */
import { definePlugin } from 'passmill';
import { runClspv } from './compile.ts';
import { runReflection } from './descriptor-map.ts';

export default definePlugin({
  name: 'clspv',
  apiVersion: 1,
  commands: [
    { name: 'clspv', description: 'Compile OpenCL C for Vulkan', run: runClspv },
    { name: 'clspv-reflection', description: 'Print the descriptor map of a shader', run: runReflection },
  ],
});
