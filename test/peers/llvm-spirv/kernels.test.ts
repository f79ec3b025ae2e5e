/** Kernels give on PoCL, after a trip through SPIR-V, what their source gives. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { runPeer } from '../peers.ts';
import { type KernelArgument, PoclProgram } from '../pocl.ts';
import { compileOpencl, readByPassmill, readByTranslator, scratchFolder, toSpirv } from './round-trip.ts';

const SOURCE = readFileSync(new URL('kernels.cl', import.meta.url), 'utf8');
const input = Float32Array.from({ length: 64 }, (_, index) => ((index * 37) % 23) / 2.5 - 4.1);
const sampler: KernelArgument = { sampler: { normalized: false, address: 'clamp-to-edge', filter: 'nearest' } };
const texels = Uint32Array.from({ length: 256 }, (_, index) => index * 0x00810001);

const EXTRA_ARGUMENTS: Record<string, KernelArgument[]> = {
  arithmetic: [],
  cooperation: [],
  sampling: [{ image: { shape: '2d', format: 'rgba32f', width: 4, height: 4, data: input } }, sampler],
  volumes: [{ image: { shape: '3d', format: 'rgba32ui', width: 4, height: 4, depth: 4, data: texels } }, sampler],
};

function results(program: PoclProgram) {
  return Object.entries(EXTRA_ARGUMENTS).map(([kernel, extra]) => {
    const output = new Float32Array(256);
    program.run({ kernel, args: [{ buffer: output }, { buffer: input }, ...extra], global: [16], local: [8] });
    // Whether a product and a sum are fused is up to each compiler.
    return { kernel, output: Array.from(output, (value) => Number(value.toPrecision(5))) };
  });
}

const folder = scratchFolder();
const expected = results(new PoclProgram(SOURCE));
const fromBitcode = (bitcode: Uint8Array) => results(new PoclProgram(bitcode, '-x spir -spir-std=1.2'));

it.each(['-O0', '-O2'])('at %s, read by passmill', async (level) => {
  const ir = await readByPassmill(await toSpirv(compileOpencl(SOURCE, level)));
  const { bytes } = await optimize(ir, { format: 'bitcode', flags: { 'llvm-version': 15, 'typed-pointers': true } });
  expect(fromBitcode(bytes)).toEqual(expected);
});

// llvm-spirv passes events by a generic pointer, for which PoCL has no function.
const NO_EVENTS = '-DNO_EVENTS';

it('at -O2, read by llvm-spirv', async () => {
  expect(fromBitcode(readByTranslator(await toSpirv(compileOpencl(SOURCE, '-O2', NO_EVENTS)), folder))).toEqual(
    expected,
  );
});

it('from an older front end, with typed pointers', async () => {
  const ir = runPeer(
    'clang-15',
    [
      '-target',
      'spir64',
      '-Xclang',
      '-no-opaque-pointers',
      '-O2',
      NO_EVENTS,
      '-c',
      '-emit-llvm',
      '-x',
      'cl',
      '-',
      '-o',
      '-',
    ],
    SOURCE,
  );
  expect(fromBitcode(readByTranslator(await toSpirv(ir), folder))).toEqual(expected);
});
