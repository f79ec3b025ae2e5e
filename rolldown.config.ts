import { defineConfig } from 'rolldown';

// CommonJS starts faster than ES modules. The command and the library share chunks, so a process holds one copy of core.
export default defineConfig({
  input: { passmill: 'main.ts', index: 'index.ts', host: 'core/host/index.ts' },
  platform: 'node',
  tsconfig: 'tsconfig.json',
  external: ['esbuild', 'vitest'],
  treeshake: {
    moduleSideEffects: [
      { test: /reflect-metadata|core\/text\/print\.ts$/, sideEffects: true },
      { test: /./, sideEffects: false },
    ],
  },
  output: {
    dir: 'dist',
    cleanDir: true,
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs',
    dynamicImportInCjs: false,
    keepNames: true,
    comments: false,
  },
});
