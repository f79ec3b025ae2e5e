/** How `passmill llc` finds and runs LLVM's llc, with scripts that stand in for it. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';

const PASSMILL = join(import.meta.dirname, '../../../dist/passmill.cjs');
const SHADER = `define void @main(i32* %p) "ShaderType"="0" {
  call void @llvm.SI.export(i32 15, i32 0, i32 1, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 1.0)
  ret void
}
declare void @llvm.SI.export(i32, i32, i32, i32, i32, float, float, float, float)`;

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'passmill-llc-'));
  symlinkSync(process.execPath, join(folder, 'node'));
});
afterEach(() => rmSync(folder, { recursive: true }));

const script = (name: string, body: string) =>
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
const fakeLlc = (name: string, version: number, body = `echo "${name} $*"; /bin/cat`) =>
  script(name, `[ "$1" = --version ] && echo "Some LLVM version ${version}.0.1" && exit\n${body}`);

function llc(args: string[] = [], env = {}, command = [PASSMILL, 'llc']) {
  const settings = { cwd: folder, env: { PATH: folder, ...env }, input: SHADER, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [...command, '-march=amdgcn', ...args], settings);
}

test('hands flags and IR in its dialect to the newest llc', () => {
  fakeLlc('llc', 14);
  fakeLlc('llc-19', 19);
  const { stdout } = llc(['-mcpu', 'tonga', '-O1', '-global-isel', '-amdgpu-nsa-threshold=2', '-Xllc=-stats']);
  expect(stdout).toContain('llc-19 -O1 -filetype=asm -mcpu=tonga -global-isel -amdgpu-nsa-threshold=2 -stats -o -');
  expect(stdout).toMatch(/triple = "amdgcn"[^]*amdgpu_ps void @main\(ptr %p\)[^]*@llvm.amdgcn.exp.f32/);
  expect(llc([], { PASSMILL_LLC: join(folder, 'llc') }).stdout).toMatch(/^llc -O2[^]*@main\(i32\* %p\)/);
});

test('linked as llc, it is that command and does not call itself', () => {
  symlinkSync(PASSMILL, join(folder, 'llc'));
  script('llc-99', `exec node "${PASSMILL}" llc "$@"`);
  fakeLlc('llc-16', 16);
  expect(llc([], {}, [join(folder, 'llc')]).stdout).toMatch(/^llc-16 /);
  expect(llc([], { PASSMILL_LLC: join(folder, 'llc-99') }).stderr).toContain('is passmill itself');
});

test('says how to install LLVM', () => {
  expect(llc()).toMatchObject({ status: 1, stderr: expect.stringMatching(/none is on the PATH[^]*apt install llvm/) });
  expect(llc([], { PASSMILL_LLC: join(folder, 'gone') }).stderr).toMatch(/cannot run .*gone[^]*apt install llvm/);
  fakeLlc('llc', 13);
  expect(llc().stderr).toContain('is version 13');
});

test.each([['-o', 'out.s'], ['-filetype=null']])('passes an error on, and writes nothing: %s', (...flags) => {
  fakeLlc('llc', 22, 'echo partial; echo "no such processor" >&2; exit 3');
  expect(llc(flags)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^no such processor\n.*status 3/) });
  expect(existsSync(join(folder, 'out.s'))).toBe(false);
});

test("other targets refuse LLVM's flags", () => {
  expect(llc(['-march=spirv64', '-global-isel']).stderr).toContain("unknown pass or option '-global-isel'");
  expect(llc(['-march=spirv64', '-mcpu=tonga']).stderr).toContain("-mcpu does not apply to 'spirv64'");
});
