import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { UserError } from 'passmill';
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';

const SAMPLES = [
  'command-line.ll',
  'lines.ll',
  'spec-constants.ll',
  '../../passes/opencl/to-spirv/builtins.ll',
  '../../passes/opencl/lower-intrinsics/library.ll',
  '../../passes/spirv/lower-atomics/kernel.ll',
  '../../passes/spirv/resolve-handle-choices/samplers.ll',
];
const numRuns = Number(process.env.PASSMILL_SPIRV_MUTATIONS ?? 100);

const toSpirv = async (ir: string | Uint8Array) => (await optimize(ir, { format: 'spirv' })).bytes;

it.each(SAMPLES)('reads a damaged %s as valid IR, or blames the input', async (name) => {
  const words = new Uint32Array((await toSpirv(readFileSync(new URL(name, import.meta.url)))).slice().buffer);
  // Small numbers are ids and enumerants, so the module often still decodes.
  const edit = fc.tuple(fc.integer({ min: 5, max: words.length - 1 }), fc.nat(Math.max(words[3], 64)));
  const survives = async (edits: [number, number][]) => {
    const damaged = words.slice();
    for (const [at, value] of edits) damaged[at] = (damaged[at] & 0xffff0000) | value;
    await optimize(new Uint8Array(damaged.buffer), { flags: { 'spirv-target-env': 'CL2.0' } }).catch((error) => {
      if (!(error instanceof UserError)) throw error;
    });
  };
  await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), survives), { seed: 1, numRuns });
});

it('takes a chain of 20,000 blocks, listed backwards, there and back', async () => {
  const count = 20_000;
  const blocks = Array.from(
    { length: count },
    (_, n) =>
      `b${n}:\n  %p${n + 1} = addrspacecast ptr addrspace(${n % 2 ? 4 : 1}) %p${n} to ptr addrspace(${n % 2 ? 1 : 4})\n  br label %b${n + 1}`,
  );
  const ir = `target triple = "spirv64"
    define spir_kernel void @k(ptr addrspace(1) %p0) {
      br label %b0
    b${count}:
      store i32 1, ptr addrspace(1) %p${count}
      ret void
    ${blocks.toReversed().join('\n')}
    }`;
  expect((await optimize(await toSpirv(ir))).text).toContain(`store i32 1, ptr addrspace(1) %p${count}`);
});
