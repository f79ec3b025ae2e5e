import { defineConfig } from 'rolldown';

// CommonJS starts faster than ES modules. The command and the library share chunks, so a process holds one copy of core.
const main = defineConfig({
  input: {
    passmill: 'main.ts',
    index: 'index.ts',
    host: 'core/host/index.ts',
    toolkit: 'toolkit.ts',
    filecheck: 'plugins/lit/filecheck/index.ts',
  },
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

// vitest can only be imported by an ES module. This one reaches core through the files above.
const testing = defineConfig({
  input: 'testing.ts',
  platform: 'node',
  external: ['vitest', /^passmill/, /toolkit\.ts$/],
  output: {
    file: 'dist/testing.mjs',
    format: 'esm',
    paths: (id) => (id.endsWith('toolkit.ts') ? './toolkit.cjs' : id),
    comments: false,
  },
});

export default defineConfig([main, testing]);
