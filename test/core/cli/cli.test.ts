/** The built command, as a real process in a folder that has no node_modules. */
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';

const BIN = fileURLToPath(new URL('../../../dist/passmill.cjs', import.meta.url));
const GOOD = 'define void @f() {\n  %dead = add i32 1, 2\n  ret void\n}\n';
const BAD = 'define void @f() {\n  ret i32 0\n}\n';

let folder: string;
const path = (name: string) => join(folder, name);
const read = (name: string) => readFileSync(path(name), 'utf8');
function write(name: string, text: string) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), text);
}
const settings = (input = '') =>
  ({ cwd: folder, input, encoding: 'utf8', env: { PATH: process.env.PATH, XDG_CACHE_HOME: path('.cache') } }) as const;
const passmill = (args: string[], input?: string) => spawnSync(process.execPath, [BIN, ...args], settings(input));

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'passmill ä '));
  write('good.ll', GOOD);
  write('bad.ll', BAD);
});
afterEach(() => rmSync(folder, { recursive: true }));

describe('flags', () => {
  it('take one dash or two, and run passes in the order given', () => {
    const { status, stdout, stderr } = passmill(
      ['--S', '-verify', '--passes', 'function(dce)', '-pass', 'verify', '--dce', '-print-before-all'],
      GOOD,
    );
    expect([status, stdout.includes('%dead')]).toEqual([0, false]);
    expect(stderr.match(/(?<=Before )\w+/g)).toEqual(['verify', 'dce', 'verify', 'dce']);
  });

  it.each([
    [['-image-sampler-resolutoin'], "Did you mean '-igc-image-sampler-resolution'?"],
    [['-print-after=dcee'], "-print-after names 'dcee', which is not a pass"],
    [['-o'], '-o needs a value'],
    [['missing.ll'], 'cannot read missing.ll: no such file or directory'],
    [['good.ll', '-o', 'no/out.ll'], 'cannot write no/out.ll: no such file or directory'],
    [['good.ll', '-o', '/dev/full'], 'cannot write /dev/full: no space left on device'],
    [['good.ll', 'bad.ll'], '2 inputs need --out-dir'],
    [['--load-pass-plugin', 'gone.ts'], 'cannot load the plugin gone.ts: no such file'],
  ])('%j is an error', (args, message) => {
    const { status, stdout, stderr } = passmill(['-S', ...args]);
    expect({ status, stdout, lines: stderr.split('\n').length }).toEqual({ status: 1, stdout: '', lines: 2 });
    expect(stderr).toContain(message);
  });

  it('tell a misspelt command, and source code given for IR', () => {
    expect(passmill(['lcc', 'good.ll']).stderr).toContain("no command or file 'lcc'. Did you mean 'llc'?");
    write('k.cl', 'kernel void k() {}');
    expect(passmill(['k.cl']).stderr).toContain('k.cl looks like source code, not IR');
  });

  it('answer --help, --version and -print-passes', () => {
    const { stdout } = passmill(['llc', '--help']);
    expect(stdout).toMatch(/-mtriple[^]*-out-dir[^]*-verify-each[^]*-report/);
    expect(stdout).not.toMatch(/-regkey|-pod-ubo/);
    expect(passmill(['--help']).stdout).toMatch(/-out-dir <DIR>[^]*-regkey[^]*igc_opt/);
    expect(passmill(['-version']).stdout).toMatch(/^passmill \d+\.\d+\.\d+\n$/);
    expect(passmill(['-print-passes']).stdout).toMatch(/^ {2}dce +Erase/m);
  });
});

describe('outputs', () => {
  it('stay as they were after an error', () => {
    write('out.ll', 'precious');
    const { status, stderr } = passmill(['bad.ll', '-o', 'out.ll']);
    expect([status, read('out.ll'), readdirSync(folder).filter((name) => name.endsWith('.tmp'))]).toEqual([
      1,
      'precious',
      [],
    ]);
    expect(stderr).toBe(
      'bad.ll:2:3: error: the returned value has the type i32, but void is expected\n  ret i32 0\n  ^\n',
    );
  });

  it('may be the input itself, behind a link, and keep its mode', () => {
    chmodSync(path('good.ll'), 0o640);
    symlinkSync('good.ll', path('link.ll'));
    expect(passmill(['-dce', 'good.ll', '-o', 'link.ll']).status).toBe(0);
    expect([
      read('good.ll').includes('%dead'),
      lstatSync(path('link.ll')).isSymbolicLink(),
      statSync(path('good.ll')).mode & 0o777,
    ]).toEqual([false, true, 0o640]);
  });

  it('may be /dev/null', () => {
    expect([passmill(['-S', 'good.ll', '-o', '/dev/null']).status, statSync('/dev/null').isCharacterDevice()]).toEqual([
      0,
      true,
    ]);
  });

  it('of many inputs do not suffer from a bad one', () => {
    write('sub/good.ll', GOOD);
    const { status, stderr } = passmill(['-S', 'bad.ll', 'good.ll', 'sub/good.ll', '--out-dir', 'out']);
    expect([status, readdirSync(path('out'))]).toEqual([1, ['good.ll']]);
    expect(stderr).toMatch(
      /^bad.ll:2:3: error[^]*^sub\/good.ll: error: its output out\/good.ll would replace that of good.ll/m,
    );
  });

  it('of many inputs fail the run if one cannot be written', () => {
    write('out/good.ll/in the way', '');
    write('other.ll', GOOD);
    const { status, stderr } = passmill(['-S', 'good.ll', 'other.ll', '--out-dir', 'out']);
    expect([status, read('out/other.ll').includes('@f')]).toEqual([1, true]);
    expect(stderr).toMatch(/^good.ll: error: cannot write out\/good.ll: .*\n$/);
  });

  it('end without a word when the pipe closes', () => {
    write('big.ll', Array.from({ length: 20_000 }, (_, index) => `declare void @f${index}()`).join('\n'));
    const { stdout, stderr } = spawnSync(
      'sh',
      ['-c', '"$0" "$1" -S big.ll | head -n 1', process.execPath, BIN],
      settings(),
    );
    expect({ stdout, stderr }).toEqual({ stdout: "; ModuleID = 'big.ll'\n", stderr: '' });
  });
});

describe('plugins', () => {
  const plugin = (body: string) => `
    import { definePlugin, type Func, pass } from 'passmill';
    import { NAME } from './name.ts';
    @pass({ name: 'rename' })
    class Rename {
      run(fn: Func): void {
        ${body}
      }
    }
    const hello = { name: 'hello', description: '', run: async (args, host) => (host.stdout.write(args.join('+')), 3) };
    export default definePlugin({ name: 'mine', apiVersion: 1, passes: [Rename], commands: [hello] });`;
  const rename = (specifier = 'mine.ts') => passmill(['-S', 'good.ll', '-rename', `--load-pass-plugin=${specifier}`]);
  beforeEach(() => write('name.ts', "export const NAME = 'first';"));

  it('load from TypeScript, and see an edit to a file that they import', () => {
    write('mine.ts', plugin('fn.name = NAME;'));
    expect(rename().stdout).toContain('@first(');
    write('name.ts', "export const NAME = 'other';");
    expect(rename().stdout).toContain('@other(');
    expect(passmill(['--load-pass-plugin', 'mine.ts', 'hello', 'a', 'b'])).toMatchObject({ status: 3, stdout: 'a+b' });
  });

  it('load from a package in plain JavaScript', () => {
    write('node_modules/mine/package.json', '{ "name": "mine", "main": "main.js" }');
    write(
      'node_modules/mine/main.js',
      `module.exports = { name: 'mine', apiVersion: 1, passes: [require('passmill').pass({ name: 'rename' })(class { run(fn) { fn.name = 'js'; } })] };`,
    );
    expect(rename('mine').stdout).toContain('@js(');
  });

  it('that throw are named, with their own lines', () => {
    write('mine.ts', plugin('throw new Error(NAME);'));
    const { status, stdout, stderr } = rename();
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(
      /in the plugin 'mine', the pass 'rename' failed on the function @f: first\n +at .*mine\.ts:7:\d+\)?\n/,
    );
  });

  it.each([
    ['const x = ;', 'mine.ts:1:11: error: Unexpected ";"'],
    ['throw new Error("early");', 'mine.ts failed while loading: early'],
    ['export const x = 1;', 'mine.ts is not a plugin'],
  ])('such as %j are refused', (text, message) => {
    write('mine.ts', text);
    expect(rename()).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});
