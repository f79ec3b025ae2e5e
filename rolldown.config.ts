import { relative, sep } from 'node:path';
import { defineConfig } from 'rolldown';
import { checkChunks } from './scripts/check-chunks.ts';
import { constantBindings } from './scripts/constant-bindings.ts';
import { pageAssets } from './scripts/page-assets.ts';

const isAmong =
  (pattern: RegExp) =>
  (id: string): boolean =>
    pattern.test(relative(import.meta.dirname, id).replaceAll(sep, '/'));

/** What every run needs, in one file. The rest of core and each pass family are loaded when they are named. */
const isForStartup = isAmong(
  /node_modules\/(commander|tsyringe|tslib|reflect-metadata)\/|rolldown\/runtime|^((bundled|main|toolkit)\.ts|core\/(cli\/|pipeline\/(core-plugin|optimize)|host\/(process-host|cache-folder|programs)))/,
);

/** The passes of `passes/generic/light.ts`, and all that they need beyond that. */
const isLight = isAmong(
  /^(passes\/generic\/(light|(global)?dce|(check-)?debugify|strip-debug)|core\/(ir\/(memory-)?effects|utils\/erase|transform\/debug-values))\.ts$/,
);

/** What most lowering passes need. The analyses and simplifiers of the optimizer are in the toolbox. */
const isForEditing = isAmong(
  /^core\/(ir\/builder|mangling\/|analysis\/origins\/|transform\/(blocks|origin-mapping|promote|insert-parameter))/,
);

// CommonJS starts faster than ES modules. The command and the library share chunks, so a process holds one copy of core.
const main = defineConfig({
  input: {
    main: 'main.ts',
    index: 'index.ts',
    host: 'core/host/index.ts',
    'low-level': 'core/low-level.ts',
    toolkit: 'toolkit.ts',
    filecheck: 'plugins/lit/filecheck/index.ts',
  },
  platform: 'node',
  tsconfig: 'tsconfig.json',
  external: ['esbuild', 'vitest'],
  // The CommonJS build of tsyringe brings all of tslib with it.
  resolve: { mainFields: ['es2015', 'module', 'main'] },
  plugins: [constantBindings, pageAssets, checkChunks],
  treeshake: {
    moduleSideEffects: [
      { test: /reflect-metadata|core\/text\/print\.ts$/, sideEffects: true },
      { test: /./, sideEffects: false },
    ],
  },
  checks: { ineffectiveDynamicImport: false },
  preserveEntrySignatures: 'allow-extension',
  output: {
    dir: 'dist',
    cleanDir: true,
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].cjs',
    chunkFileNames: 'chunks/[name]-[hash].cjs',
    codeSplitting: {
      groups: [
        { name: 'core', test: isForStartup, priority: 4 },
        { name: 'light', test: isLight, priority: 3, includeDependenciesRecursively: false },
        { name: 'editing', test: isForEditing, priority: 2 },
        {
          name: 'toolbox',
          test: isAmong(/^core\/(?!bitcode|ir\/old-debug-info|pipeline\/instruments|host|index|low-level)/),
          priority: 1,
        },
        {
          name: 'igc-images',
          test: isAmong(/^passes\/igc\/(image|services|opencl\/support)\//),
          includeDependenciesRecursively: false,
        },
        { name: 'generic', test: isAmong(/^passes\/generic\/(?!convert)/), includeDependenciesRecursively: false },
      ],
    },
    dynamicImportInCjs: false,
    // Less to read at start-up. The names of functions and classes stay, for stack traces and for messages that name a class.
    minify: {
      compress: { keepNames: { function: true, class: true } },
      mangle: { toplevel: true, keepNames: true },
      codegen: { removeWhitespace: true },
    },
    comments: false,
  },
});

const launcher = defineConfig({
  input: 'launch.ts',
  platform: 'node',
  output: { file: 'dist/passmill.cjs', format: 'cjs', strict: true, comments: false },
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

export default defineConfig([main, launcher, testing]);
