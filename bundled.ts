/** The passes and plugins that come with passmill. Each is loaded only when a run names something that it may hold. */
import type { LazyPlugin } from 'passmill';

export const BUNDLED: readonly LazyPlugin[] = [
  { load: () => import('./passes/generic/index.ts') },
  { prefix: 'igc-', load: () => import('./passes/igc/index.ts') },
  { prefix: 'spirv-', load: () => import('./passes/spirv/index.ts') },
];
