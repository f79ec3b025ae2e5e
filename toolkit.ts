/** Joins core to the bundled plugins: the part of a `Host` that is the same for every run. */
import { createRegistry, type Host } from 'passmill/host';
import { BUNDLED } from './bundled.ts';

export const createToolkit = (): Pick<Host, 'registry' | 'modules' | 'investigate'> => ({
  registry: createRegistry(BUNDLED),
  investigate: async (error, job) => (await import('./plugins/inspect/reproduce.ts')).investigate(error, job),
  modules: {
    passmill: () => import('./index.ts'),
    'passmill/host': () => import('./core/host/index.ts'),
    'passmill/low-level': () => import('./core/low-level.ts'),
    tsyringe: () => import('tsyringe'),
    'reflect-metadata': () => Promise.resolve({}),
  },
});
