/** The package's entry: core's API, and `optimize` over the bundled passes and formats. */
import { BUNDLED } from './bundled.ts';
import type { Module } from './core/ir/module.ts';
import { createRegistry } from './core/pipeline/core-plugin.ts';
import { type Optimized, type OptimizeOptions, optimizeWith } from './core/pipeline/optimize.ts';

export * from './core/index.ts';

/** Runs passes on IR in any format that passmill reads. Throws a `UserError` for bad input or a failed pass. */
export function optimize(input: string | Uint8Array | Module, options?: OptimizeOptions): Promise<Optimized> {
  return optimizeWith(createRegistry(BUNDLED), input, options);
}
