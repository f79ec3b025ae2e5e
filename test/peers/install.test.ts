/** The package works when it is installed elsewhere. These tests need git and the npm registry. */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, expect, it } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'passmill-install-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

const PLUGIN = `
import { definePlugin, type Func, type FunctionPass, pass } from 'passmill';
@pass({ name: 'shout' })
class Shout implements FunctionPass {
  run(fn: Func): void {
    for (const instruction of fn) if (instruction.is('call')) instruction.name = instruction.callee.name.toUpperCase();
  }
}
export default definePlugin({ name: 'mine', apiVersion: 1, passes: [Shout] });`;

const LIBRARY = `
import { optimize } from 'passmill';
console.log((await optimize('define void @f() { %dead = add i8 1, 1 ret void }', { passes: 'dce' })).text);`;

it.each([
  [
    'a tarball',
    () =>
      join(
        scratch,
        run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', scratch)
          .trim()
          .split('\n')
          .at(-1)!,
      ),
  ],
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('installs from %s, and runs the main job, a plugin and the library', (name, specifier) => {
  const project = join(scratch, name);
  mkdirSync(project);
  cpSync(join(ROOT, 'examples/blur.ll'), join(project, 'blur.ll'));
  const files = { 'package.json': '{ "type": "module" }', 'mine.ts': PLUGIN, 'library.js': LIBRARY };
  for (const [file, text] of Object.entries(files)) writeFileSync(join(project, file), text);
  run(project, 'npm', 'install', '--no-audit', '--no-fund', specifier());

  const output = run(
    project,
    'npx',
    'passmill',
    '-igc-image-sampler-resolution',
    '--load-pass-plugin',
    'mine.ts',
    '-shout',
    'blur.ll',
    '-S',
  );
  expect(output).toContain('zext i32 34 to i64');
  expect(output).toContain('%__BUILTIN_IB_OCL_2D_SAMPLE_L = call');
  expect(run(project, process.execPath, 'library.js')).toContain('define void @f() {\n  ret void\n}');
  // Library files are checked too, so a declaration that does not compile fails here.
  run(
    project,
    join(ROOT, 'node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    'mine.ts',
  );
});
