/** What only the built command does: threads, watching, and a real standard input. */
import { spawn } from 'node:child_process';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BUILT_COMMAND, EMPTY_FUNCTION, pluginWith, project } from './project.ts';
import { verdictsIn } from './runner-cases.ts';

const testOf = (name: string) =>
  `; RUN: passmill -load-pass-plugin %S/${name}.ts -${name} -disable-output %s\n${EMPTY_FUNCTION}`;

test('a pass that never returns, or that exits, fails its own test only', () => {
  const { shell } = project({
    'loop.ts': pluginWith('loop', 'for (;;);'),
    'quit.ts': pluginWith('quit', 'process.exit(0);'),
    'a.test': testOf('loop'),
    'b.test': testOf('quit'),
    'c.test': 'RUN: true',
  });
  const run = shell('passmill test -v -j2 --timeout=2');
  expect(verdictsIn(run.output)).toEqual({ a: 'TIMEOUT', b: 'UNRESOLVED', c: 'PASS' });
  expect(run.status).toBe(1);
});

test('not leaves standard input to its command', () => {
  const { shell } = project({ input: 'unread\n' });
  expect(shell('{ passmill not false && cat; } < input')).toEqual({ status: 0, output: 'unread\n' });
});

test('--watch runs again when a plugin is edited', async () => {
  const { cwd, env, write } = project({
    'mine.ts': pluginWith('mine', 'throw new Error("no");'),
    'a.ll': testOf('mine'),
  });
  const child = spawn(process.execPath, [BUILT_COMMAND, 'test', '--watch'], { cwd, env });
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  await vi.waitFor(() => expect(output).toContain('0 passed, 1 failed'), 30_000);
  write('mine.ts', pluginWith('mine', ''));
  await vi.waitFor(() => expect(output).toContain('1 passed, 0 failed'), 30_000);
});
