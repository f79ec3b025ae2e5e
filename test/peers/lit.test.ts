/** Our FileCheck and test runner against LLVM 22's, and a new plugin against the packed package. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CASES } from '../plugins/lit/filecheck-cases.ts';
import { installPackage, project, ROOT } from '../plugins/lit/project.ts';
import { EXPECTED, FEATURES, TEST_FILES, verdictsIn } from '../plugins/lit/runner-cases.ts';
import { fileCheckRun } from './filecheck-arbitrary.ts';
import { runPeer } from './peers.ts';

const LLVM = runPeer('llvm-config-22', ['--bindir']).toString().trim();
const RUNS = Number(process.env.FILECHECK_RUNS ?? 600);

const llvmStatus = (cwd: string, flags: readonly string[], input: string) =>
  spawnSync(join(LLVM, 'FileCheck'), ['checks', ...flags], { cwd, input }).status;

test("LLVM's FileCheck gives each case the status that we expect", () => {
  const { cwd, write } = project();
  for (const [status, checks, input, ...flags] of Object.values(CASES).flat()) {
    // LLVM misreads a directive whose colon is the file's last byte.
    write('checks', `${checks}\n`);
    expect(llvmStatus(cwd, flags, input), checks).toBe(status);
  }
});

test("random checks get the same status from LLVM's FileCheck", async () => {
  const { cwd, write, passmill } = project();
  const statuses = new Set<number>();
  for (const { checks, input, flags } of fc.sample(fileCheckRun, { seed: 1, numRuns: RUNS })) {
    write('checks', checks);
    const { status } = await passmill(['FileCheck', 'checks', ...flags], input);
    expect(status, JSON.stringify({ checks, input, flags })).toBe(llvmStatus(cwd, flags, input));
    statuses.add(status);
  }
  expect([...statuses].sort()).toEqual([0, 1]);
});

test("LLVM's lit gives each case the verdict that we expect", () => {
  const { cwd } = project({
    ...TEST_FILES,
    'lit.cfg.py': `import lit.formats
config.name = 'suite'
config.test_format = lit.formats.ShTest(False)
config.suffixes = ['.test']
config.available_features.update(${JSON.stringify(FEATURES)})
config.environment['PATH'] = ${JSON.stringify(`${LLVM}:${process.env.PATH}`)}
`,
  });
  expect(verdictsIn(spawnSync(join(LLVM, 'lit'), [cwd], { encoding: 'utf8' }).stdout)).toEqual(EXPECTED);
});

test('a new plugin type-checks and passes its own npm test against the packed package', async () => {
  const { cwd, shell, passmill } = project();
  await passmill('new my-pass');
  const folder = join(cwd, 'my-pass');
  runPeer('npm', ['run', '--prefix', ROOT, 'build:types']);
  runPeer('npm', ['pack', ROOT, '--ignore-scripts', '--pack-destination', cwd]);
  installPackage(folder, (target) => void shell('tar -xzf ../../../passmill-*.tgz --strip-components=1', target));
  const { status, output } = shell('node_modules/.bin/tsc && npm test', folder);
  expect(output).toMatch(/Tests +2 passed/);
  expect(status).toBe(0);
});
