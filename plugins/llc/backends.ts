/** The back ends of `passmill llc`. Each is loaded only when its target is asked for. */
import type { Format, Module, Session, Step } from 'passmill';
import type { Request } from 'passmill/host';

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
];
