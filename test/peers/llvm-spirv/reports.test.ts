/** The cases that are shaped like public bug reports give the results that they state, on PoCL after a round trip. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { runPeer, spirvTool } from '../peers.ts';
import { type KernelArgument, PoclProgram } from '../pocl.ts';
import { compileOpencl, readByPassmill, toSpirv } from './round-trip.ts';

const read = (name: string) => readFileSync(new URL(`../../../../shared/cases/reports/${name}`, import.meta.url));
const assemblyOf = (spirv: Uint8Array) => runPeer(spirvTool('spirv-dis'), ['-'], spirv).toString();
const int = (value: number): KernelArgument => ({ value: Int32Array.of(value) });
const numbers = (length: number) => Float32Array.from({ length }, (_, index) => index);

async function programOf(spirv: Uint8Array): Promise<PoclProgram> {
  const flags = { 'llvm-version': 15, 'typed-pointers': true };
  const { bytes } = await optimize(await readByPassmill(spirv), { format: 'bitcode', flags });
  return new PoclProgram(bytes, '-x spir -spir-std=1.2');
}

it('puts an exit that is listed before its loop behind it', async () => {
  const program = await programOf(await toSpirv(read('exit-listed-before-loop.ll')));
  const sums = [-3, 0, 1, 5, 100].map((n) => {
    const dst = Int32Array.of(-1);
    program.run({ kernel: 'triangle', args: [{ buffer: dst }, int(n)], global: [1] });
    return dst[0];
  });
  expect(sums).toEqual([0, 0, 0, 10, 4950]);
});

it.each([
  ['clang-22', '-S'],
  ['clang-22', '-c'],
  ['clang-15', '-c'],
])('takes the IR of %s %s', async (clang, form) => {
  const args = ['-target', 'spir64', '-O2', form, '-emit-llvm', '-x', 'cl', '-', '-o', '-'];
  const program = await programOf(await toSpirv(runPeer(clang, args, read('newer-producer.cl'))));
  const dst = new Int32Array(4);
  program.run({ kernel: 'affine', args: [{ buffer: dst }, { buffer: Int32Array.of(0, 1, -7, 1000) }], global: [4] });
  expect([...dst]).toEqual([1, 4, -20, 3001]);
});

it.each(['-O0', '-O2'])('uses one sampler in a loop and after it, at %s', async (level) => {
  const spirv = await toSpirv(compileOpencl(read('sampler-after-loop.cl'), level));
  const assembly = assemblyOf(spirv);
  const [, sampler] = /(%\w+) = OpTypeSampler$/m.exec(assembly)!;
  expect(assembly).not.toMatch(new RegExp(`Op(Phi|Select) ${sampler} `));
  const program = await programOf(spirv);
  const image = { shape: '2d', format: 'rgba32f', width: 2, height: 4, data: numbers(32) } as const;
  const sums = [0, 3].map((rows) => {
    const dst = new Float32Array(2);
    program.run({ kernel: 'column_sum', args: [{ buffer: dst }, { image }, int(rows)], global: [2] });
    return [...dst];
  });
  expect(sums).toEqual([
    [0, 4],
    [0 + 8 + 16 + 24, 4 + 12 + 20 + 28],
  ]);
});

it('keeps the texel coordinates of a 3D image', async () => {
  const program = await programOf(await toSpirv(compileOpencl(read('volume-texel-coords.cl'), '-O2')));
  const image = { shape: '3d', format: 'rgba32f', width: 4, height: 4, depth: 4, data: numbers(256) } as const;
  const sampler = { normalized: false, address: 'clamp-to-edge', filter: 'nearest' } as const;
  const dst = new Float32Array(32);
  program.run({ kernel: 'probe', args: [{ buffer: dst }, { image }, { sampler }], global: [4] });
  const texel = (x: number) => [0, 1, 2, 3].map((lane) => 4 * (x + 4 * 1 + 16 * 2) + lane);
  expect([...dst]).toEqual([0, 1, 2, 3].flatMap((x) => [...texel(x), ...texel(x)]));
});

// No driver here has bindless images, and the case states the form of the SPIR-V.
it('stores component 0 of a sample that is asked for as a scalar', async () => {
  const spirv = await toSpirv(read('bindless-scalar-sample.ll'), { 'spirv-ext': '+SPV_INTEL_bindless_images' });
  expect(assemblyOf(spirv)).toMatch(
    /(%\w+) = OpImageSampleExplicitLod %v4float .*\n *(%\w+) = OpCompositeExtract %float \1 0\n *OpStore %dst \2 /,
  );
});
