/** A user's folder of files, and passmill's command line run in it. */
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  symlinkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runCommandLine } from 'passmill/host';
import 'passmill/testing';
import { onTestFinished } from 'vitest';
import { Pipe } from '../../../plugins/lit/runner/shell.ts';
import { createToolkit } from '../../../toolkit.ts';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const BUILT_COMMAND = join(ROOT, 'dist/passmill.cjs');

const copyBuild = (target: string) => {
  for (const path of ['package.json', 'dist']) cpSync(join(ROOT, path), join(target, path), { recursive: true });
};

/** Does what `npm install` would in a plugin's folder, with the checkout's libraries in place of a registry. */
export function installPackage(folder: string, unpack = copyBuild) {
  mkdirSync(join(folder, 'node_modules/passmill'), { recursive: true });
  unpack(join(folder, 'node_modules/passmill'));
  for (const name of ['.bin', '@types', 'esbuild', 'tsyringe', 'vitest']) {
    symlinkSync(realpathSync(join(ROOT, 'node_modules', name)), join(folder, 'node_modules', name));
  }
}

export function project(files: Record<string, string> = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'passmill-project-')));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const env = { ...process.env, XDG_CACHE_HOME: join(cwd, '.cache'), NO_COLOR: '1' };
  const write = (path: string, content: string) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  return {
    cwd,
    env,
    write,
    read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
    /** Runs a line of sh, in which `passmill` is the built command. */
    shell(command: string, folder = cwd) {
      const script = `passmill() { "$0" "$PASSMILL" "$@"; }; exec 2>&1; ${command}`;
      const run = spawnSync('sh', ['-c', script, process.execPath], {
        cwd: folder,
        env: { ...env, PASSMILL: BUILT_COMMAND },
      });
      return { status: run.status, output: run.stdout.toString() };
    },
    async passmill(args: string | string[], stdin = '') {
      const [out, err] = [new Pipe(), new Pipe()];
      const status = await runCommandLine(typeof args === 'string' ? args.split(' ') : args, {
        ...createToolkit(),
        cwd,
        env,
        readStdin: () => Buffer.from(stdin),
        stdout: { write: out.write, isTerminal: false },
        stderr: { write: err.write, isTerminal: false },
      });
      return { status, out: out.bytes.toString(), err: err.bytes.toString() };
    },
  };
}

export const EMPTY_FUNCTION = 'define void @f() {\n  ret void\n}\n';

/** The source of a plugin with one function pass, whose `run(fn)` has this body. */
export const pluginWith = (name: string, body: string) => `import { definePlugin, pass } from 'passmill';
@pass({ name: '${name}' })
class Mine {
  run(fn) { ${body} }
}
export default definePlugin({ name: '${name}', apiVersion: 1, passes: [Mine] });
`;
