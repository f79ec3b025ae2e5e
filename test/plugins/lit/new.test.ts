import { expect, test } from 'vitest';
import { project } from './project.ts';

test('a new plugin runs, and passes its .ll test, before any install', async () => {
  const { passmill, read } = project();
  expect((await passmill(['new', 'work/My FancyPass'])).status).toBe(0);
  const [plugin, file] = ['src/index.ts', 'test/my-fancy-pass.ll'].map((path) => `work/My FancyPass/${path}`);
  const { out } = await passmill(['--load-pass-plugin', plugin, '-my-fancy-pass', file, '-S']);
  expect(out).toMatchChecks('CHECK: @adds_zero(\nCHECK-NEXT: ret i32 %x');
  const written = read(file);
  const tested = await passmill(['test', '--update-checks', '--config', 'work/My FancyPass/passmill.config.ts']);
  expect(tested.out).toBe('1 passed, 0 failed, 0 skipped\n');
  expect(read(file)).toBe(written);
});

test.for([
  ['mine', 'mine/package.json exists already'],
  ['dce', 'passmill already has -dce'],
  ['passes', 'passmill already has -passes'],
  ['123', 'must start with a letter'],
])('refuses the folder %s', async ([folder, reason]) => {
  const { passmill, read } = project({ 'mine/package.json': 'kept' });
  expect(await passmill(['new', folder])).toMatchObject({ status: 1, err: expect.stringContaining(reason) });
  expect(read('mine/package.json')).toBe('kept');
});
