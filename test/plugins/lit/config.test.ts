import { expect, test } from 'vitest';
import { EMPTY_FUNCTION, pluginWith, project } from './project.ts';

const FILES = {
  'rename.ts': pluginWith('rename', "fn.name = 'renamed';"),
  'a.ll': `; REQUIRES: gpu\n; RUN: %opt -mine %s | FileCheck %s\n; CHECK: @renamed(\n${EMPTY_FUNCTION}`,
  'passmill.config.ts': `export default {
    plugins: ['./rename.ts'],
    pipelines: { mine: 'dce,rename' },
    test: { features: ['gpu'], substitutions: { '%opt': 'passmill -S' } },
  };`,
};

test("the current folder's config gives plugins, pipelines and test settings", async () => {
  const { passmill } = project(FILES);
  expect((await passmill('-passes=mine -S a.ll')).out).toContain('@renamed');
  expect((await passmill('-load-pass-plugin rename.ts -rename -S a.ll')).out).toContain('@renamed');
  expect((await passmill('test')).out).toBe('1 passed, 0 failed, 0 skipped\n');
  expect((await passmill('-passes=mine -S a.ll --config none')).status).toBe(1);
});

test('a config beside an input is read only when it is named', async () => {
  const { passmill } = project(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`in/${path}`, text])));
  expect((await passmill('-passes=mine -S in/a.ll')).status).toBe(1);
  expect((await passmill('test in')).out).toBe('0 passed, 0 failed, 1 skipped\n');
  expect((await passmill('-passes=mine -S in/a.ll --config=in/passmill.config.ts')).out).toContain('@renamed');
});

test("an imported plugin's exception points into its source", async () => {
  const { passmill } = project({
    'boom.ts': pluginWith('boom', "throw new Error('boom');"),
    'passmill.config.ts': "import boom from './boom.ts';\nexport default { plugins: [boom] };",
  });
  expect((await passmill('-boom -S', EMPTY_FUNCTION)).err).toMatchChecks(`
    CHECK: in the plugin 'boom', the pass 'boom' failed on the function @f: boom
    CHECK-NEXT: boom.ts:4:`);
});

test.for([
  ['export default { plugin: [] };', "unknown setting 'plugin'. Did you mean"],
  ["export default { plugins: './a.ts' };", "'plugins' must be a list"],
  ["export default { test: { timeout: '1' } };", "'timeout' must be a number"],
  ['export const plugins = [];', 'must end with: export default defineConfig'],
  ['export default {', 'passmill.config.ts:1:'],
  ["export default { pipelines: { dce: 'verify' } };", "both have a pass named 'dce'"],
])('explains the config %s', async ([config, reason]) => {
  const run = await project({ 'passmill.config.ts': config }).passmill('-S', EMPTY_FUNCTION);
  expect(run).toMatchObject({ status: 1, err: expect.stringContaining(reason) });
});
