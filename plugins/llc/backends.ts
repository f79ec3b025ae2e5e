/** The back ends of `passmill llc`. Each is loaded only when its target is asked for. */
import { type Format, type Module, option, options, type Session, type Step } from 'passmill';
import type { Request } from 'passmill/host';

/** For the back ends that run LLVM's `llc`. */
export const LlvmOptions = options({
  cpu: option.repeated('mcpu', 'AMDGPU: the processor, such as tonga or gfx1100', 'CPU'),
  features: option.repeated('mattr', 'AMDGPU: the features to turn on or off', '+A,-B'),
  extra: option.repeated('Xllc', "AMDGPU: an argument for LLVM's llc, which also gets all unknown flags", 'ARG'),
});

/** The arguments that mean something only to LLVM's `llc`. */
export function llvmArguments(request: Request): string[] {
  const { cpu, features, extra } = request.get(LlvmOptions);
  return [
    ...cpu.map((name) => `-mcpu=${name}`),
    ...features.map((list) => `-mattr=${list}`),
    ...request.unknownFlags,
    ...extra,
  ];
}

/** One input, already read, whose `module.triple` is the target. */
export interface Job {
  readonly module: Module;
  readonly session: Session;
  readonly request: Request;
  readonly fileType: 'asm' | 'obj';
  readonly optLevel: number;
}

export interface Plan {
  /** They run after the user's own passes. */
  readonly steps: readonly Step[];
  readonly format: Format;
}

export interface Backend {
  /** A triple that it takes, to show in messages. */
  readonly example: string;
  readonly triples: RegExp;
  /** It hands `llvmArguments` on. To the others, they are errors. */
  readonly runsLlvm?: boolean;
  load(): Promise<{ plan(job: Job): Plan | Promise<Plan> }>;
}

/** The first row that matches is taken. */
export const BACKENDS: readonly Backend[] = [
  {
    example: 'spirv-unknown-vulkan1.3-compute',
    triples: /^spirv(1\.\d|v1\.\d)?(-|$)/,
    load: () => import('./vulkan.ts'),
  },
  { example: 'spirv64-unknown-unknown', triples: /^spirv?(32|64)?(v1\.\d)?(-|$)/, load: () => import('./opencl.ts') },
  { example: 'amdgcn-amd-amdpal', triples: /^amdgcn(-|$)/, runsLlvm: true, load: () => import('./amdgpu.ts') },
];
