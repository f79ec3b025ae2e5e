/** The package's entry: core's API, and `optimize` over the bundled passes and formats. */
import { createRegistry, type Module, type Optimized, type OptimizeOptions, optimizeWith } from './core/index.ts';
import { BUNDLED } from './bundled.ts';

export * from './core/index.ts';

/** Runs passes on IR in any format that passmill reads. Throws a `UserError` for bad input or a failed pass. */
export function optimize(input: string | Uint8Array | Module, options?: OptimizeOptions): Promise<Optimized> {
  return optimizeWith(createRegistry(BUNDLED), input, options);
}
