import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { pageAssets } from './scripts/page-assets.ts';

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  plugins: [pageAssets],
  resolve: {
    alias: [
      { find: /^passmill$/, replacement: source('core/index.ts') },
      { find: /^passmill\/host$/, replacement: source('core/host/index.ts') },
      { find: /^passmill\/low-level$/, replacement: source('core/low-level.ts') },
      { find: /^passmill\/testing$/, replacement: source('testing.ts') },
    ],
  },
  test: {
    // The source holds no global state, so test files can share one load of it.
    isolate: false,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/peers/**'], testTimeout: 60_000 },
      },
      { extends: true, test: { name: 'peers', include: ['test/peers/**/*.test.ts'], testTimeout: 300_000 } },
    ],
  },
});
