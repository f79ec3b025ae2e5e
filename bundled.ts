/** The passes and plugins that come with passmill. Each is loaded only when a run names something that it may hold. */
import type { LazyPlugin } from 'passmill/host';
import { LIT_COMMANDS } from './plugins/lit/catalog.ts';

export const BUNDLED: readonly LazyPlugin[] = [
  { load: () => import('./passes/generic/light.ts') },
  { contributesTo: 'uniformity-rules', load: () => import('./passes/generic/index.ts') },
  { formats: ['bitcode', '.bc'], hasNoPasses: true, load: () => import('./core/bitcode/index.ts') },
  {
    commands: { 'llvm-as': 'Turn LLVM IR text into bitcode', 'llvm-dis': 'Turn bitcode into LLVM IR text' },
    hasNoPasses: true,
    load: () => import('./plugins/llvm-as/index.ts'),
  },
  { prefix: 'igc-', load: () => import('./passes/igc/image/index.ts') },
  { prefix: 'igc-', load: () => import('./passes/igc/index.ts') },
  { prefix: 'spirv-', load: () => import('./passes/spirv/index.ts') },
  { prefix: 'vulkan-', load: () => import('./passes/vulkan/index.ts') },
  {
    commands: { igc_opt: "Run passes as Intel's igc_opt does" },
    hasNoPasses: true,
    load: () => import('./plugins/igc-opt/index.ts'),
  },
  { commands: { llc: 'Compile LLVM IR for a GPU' }, hasNoPasses: true, load: () => import('./plugins/llc/index.ts') },
  { commands: LIT_COMMANDS, hasNoPasses: true, load: () => import('./plugins/lit/index.ts') },
  {
    formats: ['spirv', '.spv', 'spirv-text', '.spt', 'spirv-asm', '.spvasm'],
    prefix: 'spec-const',
    load: () => import('./plugins/spirv/index.ts'),
  },
  {
    commands: { 'llvm-spirv': 'Translate between LLVM IR and SPIR-V for OpenCL' },
    hasNoPasses: true,
    load: () => import('./plugins/llvm-spirv/index.ts'),
  },
  { prefix: 'amdgpu-', load: () => import('./passes/amdgpu/index.ts') },
  { prefix: 'opencl-', load: () => import('./passes/opencl/index.ts') },
  { prefix: 'convert-', contributesTo: 'pointee-hints', load: () => import('./passes/generic/convert/index.ts') },
  { prefix: 'clspv-', load: () => import('./passes/clspv/index.ts') },
  {
    commands: { clspv: 'Compile OpenCL C for Vulkan', 'clspv-reflection': 'Print the descriptor map of a shader' },
    hasNoPasses: true,
    load: () => import('./plugins/clspv/index.ts'),
  },
  {
    names: ['report', 'opt-bisect-limit', 'dot-cfg', 'cfg-func-name', 'cfg-dot-filename-prefix'],
    hasNoPasses: true,
    load: () => import('./plugins/inspect/index.ts'),
  },
  {
    commands: { reduce: 'Shrink an input on which something fails' },
    hasNoPasses: true,
    load: () => import('./plugins/inspect/reduce/command.ts'),
  },
];
