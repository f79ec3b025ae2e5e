/** `passmill/testing`: pass tests under vitest. */
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Optimized, OptimizeOptions, Provider, Step } from 'passmill';
import { type Host, optimizeWith, processHost, withConfig } from 'passmill/host';
import { beforeAll, expect, test } from 'vitest';
import { fileCheck, type FileCheckOptions } from './plugins/lit/filecheck/index.ts';
import { discoverTests } from './plugins/lit/runner/discover.ts';
import { inProcessTools, TEST_CHECKS, withTestChecks } from './plugins/lit/runner/in-process.ts';
import { makeScratch, OUTCOMES, removeScratch, runTest, type TestSettings } from './plugins/lit/runner/run-test.ts';
import { createToolkit } from './toolkit.ts';

export type { TestSettings };

declare module 'vitest' {
  // The parameter must be spelt as vitest declares it.
  // oxlint-disable-next-line typescript/no-explicit-any
  interface Matchers<T = any> {
    /** Matches text, or the result of `runPass`, against CHECK lines. */
    toMatchChecks(checks: string, options?: FileCheckOptions): void;
  }
}

expect.extend({
  toMatchChecks(received: string | Pick<Optimized, 'text'>, checks: string, options?: FileCheckOptions) {
    const text = typeof received === 'string' ? received : received?.text;
    if (typeof text !== 'string') throw new TypeError('toMatchChecks takes text or the result of runPass, awaited');
    const { status, message } = fileCheck(checks, text, { inputName: '<output>', ...options });
    // Malformed checks must not satisfy `.not`.
    if (status === 2) throw new Error(message);
    return { pass: status === 0, message: () => (status === 0 ? `the checks match:\n${text}` : message) };
  },
});

/**
 * Makes a vitest case of each file with RUN lines in a folder, as `passmill test` would run it. A relative path starts
 * at the current folder, whose `passmill.config.ts` applies.
 */
export function litTests(folder: string | URL, settings: TestSettings & { exclude?: RegExp } = {}): void {
  const paths = discoverTests([folder instanceof URL ? fileURLToPath(folder) : resolve(folder)]);
  if (paths.length === 0) throw new Error(`${folder} has no file with a RUN line`);
  let host: Host;
  let scratch: string;
  beforeAll(async () => {
    host = withTestChecks(await withConfig(processHost(createToolkit())));
    scratch = makeScratch();
    return () => removeScratch(scratch);
  });
  for (const path of paths) {
    const name = relative('.', path).replaceAll('\\', '/');
    if (settings.exclude?.test(name)) continue;
    test(name, async ({ skip }) => {
      const { verdict, detail } = await runTest(
        path,
        { ...host.config?.test, ...settings, scratch },
        host.env,
        inProcessTools(host),
      );
      if (OUTCOMES[verdict] === 'skipped') skip(detail);
      if (OUTCOMES[verdict] === 'failed') throw Object.assign(new Error(`${verdict}\n${detail}`), { stack: '' });
    });
  }
}

export interface RunPassOptions extends Omit<OptimizeOptions, 'passes' | 'provides'> {
  /** Stand-ins for this run, each made by `provide(Service, fake)`. */
  readonly services?: readonly Provider[];
}

/** Runs a pass on IR text, verifying its result and what it claims to preserve. Rejects if the pass reports an error. */
export function runPass(pass: Step | string, ir: string, options: RunPassOptions = {}): Promise<Optimized> {
  const plugins = [...(options.plugins ?? []), TEST_CHECKS];
  return optimizeWith(createToolkit().registry, ir, {
    ...options,
    passes: [pass],
    plugins,
    provides: options.services,
  });
}
