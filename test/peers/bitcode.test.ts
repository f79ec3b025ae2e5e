/** Bitcode and conversion, judged by each LLVM. `bin/roundtrip --bitcode` does the same for the upstream suites. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readBitcode } from '../../core/bitcode/read/module.ts';
import { optimize, printModule, Source } from '../../index.ts';
import { llvmLibrary } from './llvm-library.ts';
import { llvmVerifier } from './llvm-verifier.ts';
import { PEERS, runPeer, spirvTool } from './peers.ts';

const local = (path: string) => readFileSync(new URL(path, import.meta.url));
const toBitcode = async (input: Uint8Array | string, flags = {}) =>
  (await optimize(input, { format: 'bitcode', flags })).bytes;
const VERSIONS = [14, 15, 16, 19, 22] as const;

describe.each([
  [22, '../core/text/Inputs/opaque.ll'],
  [22, '../core/bitcode/Inputs/debug.ll'],
  [22, '../core/bitcode/Inputs/constants.ll'],
  [14, '../core/text/Inputs/typed.ll'],
] as const)('LLVM %i and %s', (version, path) => {
  const llvm = llvmLibrary(version);
  const theirs = llvm.bitcode(local(path));

  it('reads what passmill writes', async () =>
    expect(llvm.print(await toBitcode(local(path)))).toBe(llvm.print(theirs)));

  it('writes what passmill reads', async () =>
    expect(llvm.print((await optimize(theirs)).text)).toBe(llvm.print(llvm.print(theirs))));
});

it('upgrades the data layouts of GPUs and their hosts as the LLVM that wrote them does', async () => {
  for (const version of VERSIONS) {
    const llvm = llvmLibrary(version);
    for (const triple of [
      'amdgcn-amd-amdhsa',
      'r600',
      'spir',
      'spirv64',
      'spirv1.3',
      'nvptx64',
      'x86_64-linux',
      'i686-linux',
      'aarch64-linux',
      'powerpc64le-linux',
    ]) {
      const bytes = llvm.bitcode(`target datalayout = "e-m:e-i64:64-n8:16:32"\ntarget triple = "${triple}"`);
      expect(llvm.print(bytes)).toContain(`"${(await optimize(bytes)).module.dataLayoutText}"`);
    }
  }
});

it('keeps a debug record on a global that a pass replaces before the body is read', () => {
  const module = readBitcode(new Source('debug.bc', llvmLibrary(22).bitcode(local('../core/bitcode/Inputs/debug.ll'))));
  const old = module.getVariable('g')!;
  old.replaceAllUsesWith(module.addVariable('new', old.valueType));
  old.erase();
  expect(printModule(module)).toContain('#dbg_value(ptr @new,');
});

it.each([14, 22] as const)('keeps the addresses of blocks that LLVM %i wrote into other bodies', async (version) => {
  const llvm = llvmLibrary(version);
  const flags = { 'llvm-version': version };
  const theirs = llvm.bitcode((await optimize(local('../core/bitcode/Inputs/constants.ll'), { flags })).bytes);
  const stores = (text: string) => text.match(/store .*blockaddress.*/g);
  expect(stores(llvm.print(theirs))).toHaveLength(3);
  for (const format of ['llvm', 'bitcode'])
    expect(stores(llvm.print((await optimize(theirs, { format })).bytes))).toEqual(stores(llvm.print(theirs)));
});

describe.each(VERSIONS)('conversion for LLVM %i', (version) => {
  const flags = { 'llvm-version': version };
  const [llvm, faultIn] = [llvmLibrary(version), llvmVerifier(version)];

  it.each([
    '../core/bitcode/Inputs/debug.ll',
    '../core/bitcode/Inputs/constants.ll',
    '../core/bitcode/Inputs/llvm-3.8.bc',
    ...['typed-pointers', 'down', 'up'].map((name) => `../passes/generic/convert/${name}.ll`),
  ])('makes %s valid, as text and as bitcode', async (path) => {
    const { bytes } = await optimize(local(path), { flags });
    expect(faultIn(bytes)).toBeUndefined();
    expect(llvm.print(await toBitcode(local(path), flags))).toBe(llvm.print(llvm.bitcode(bytes)));
  });
});

it.each([14, 16, 19] as const)("converts all of darktable's kernels for LLVM %i", async (version) => {
  const [folder, faultIn] = [join(PEERS, 'darktable-ir', 'O2'), llvmVerifier(version)];
  for (const name of readdirSync(folder)) {
    const { bytes } = await optimize(readFileSync(join(folder, name)), { flags: { 'llvm-version': version } });
    expect(faultIn(bytes), name).toBeUndefined();
  }
});

it.each(['spir64 -O0', 'spirv64 -O0', 'spirv64 -O2'])(
  "lets llvm-spirv 15 take clang 22's output for %s",
  async (options) => {
    const source = `constant sampler_t nearest = CLK_FILTER_NEAREST;
    kernel void copy(read_only image2d_t image, global float4 *out, local int *counts) {
      float4 tile[4];
      for (int i = 0; i < 4; i++) tile[i] = read_imagef(image, nearest, (int2)(get_global_id(0), i));
      out[atomic_inc(counts)] = tile[counts[1]];
    }`;
    const newer = runPeer(
      'clang-22',
      ['-target', ...options.split(' '), '-x', 'cl', '-c', '-emit-llvm', '-', '-o', '-'],
      source,
    );
    const older = await toBitcode(newer, { 'llvm-version': 15 });
    const spirv = runPeer('llvm-spirv-15', ['-', '-o', '-'], older);
    runPeer(spirvTool('spirv-val'), ['-'], spirv);
    expect(runPeer(spirvTool('spirv-dis'), ['-'], spirv).toString()).toContain('OpImageSampleExplicitLod');
  },
);
