import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { UserError } from 'passmill';
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { random } from '../../peers/random.ts';
import { damage } from './damage.ts';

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

it.each(SAMPLES)('reads a damaged %s as valid IR, or names the word at fault', { timeout: 3_600_000 }, async (name) => {
  const words = new Uint32Array((await toSpirv(readFileSync(new URL(name, import.meta.url)))).slice().buffer);
  const survives = async (seed: number, environment: string) => {
    await optimize(damage(words, random(seed)), { flags: { 'spirv-target-env': environment } }).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      expect(error.message).toMatch(/word \d+|Invalid SPIR-V module/);
    });
  };
  const environments = fc.constantFrom('CL1.2', 'CL2.0', 'SPV-IR');
  await fc.assert(fc.asyncProperty(fc.noBias(fc.nat()), environments, survives), { seed: 1, numRuns });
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
