/** `-O2` on darktable's kernels. `PASSMILL_DARKTABLE_FILES=blendop,diffuse` runs the kernels of other files. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Func, type Module, parseModule } from 'passmill';
import { expect, test } from 'vitest';
import { optimize } from '../../index.ts';
import { launchOf } from './darktable-launches.ts';
import { PEERS, runPeer } from './peers.ts';
import { type KernelArgument, PoclProgram } from './pocl.ts';

const readAll = (folder: string) =>
  readdirSync(join(PEERS, 'darktable-ir', folder)).map((file) =>
    readFileSync(join(PEERS, 'darktable-ir', folder, file), 'utf8'),
  );

function census(modules: readonly Module[]) {
  const instructions = modules.flatMap((module) => module.definitions.flatMap((fn) => fn.instructions));
  const calls = instructions.filter((call) => call.is('call') && call.calledFunction?.isDeclaration === false);
  return { instructions: instructions.length, calls: calls.length };
}

test('-O2 leaves at most 5% more instructions than LLVM, and no more calls to inline', async () => {
  const optimized: Module[] = [];
  for (const text of readAll('raw')) optimized.push(parseModule((await optimize(text, { passes: ['O2'] })).text));
  const [ours, theirs] = [census(optimized), census(readAll('O2').map((text) => parseModule(text)))];
  expect(ours.instructions).toBeLessThanOrEqual(1.05 * theirs.instructions);
  expect(ours.calls).toBeLessThanOrEqual(theirs.calls);
});

/** A few kernels of filmic and extended read uninitialized memory for a mode that they do not have, and then differ. */
const TRIALS = 12;

/** Kernels that write an image, and take only images, numbers, structs and tables of floats, are safe to run on made-up data. */
function isSafe(kernel: Func): boolean {
  const list = (kind: string) => kernel.getMetadata(`kernel_arg_${kind}`)!;
  const kinds = kernel.args.map(({ index }) =>
    list('addr_space').number(index) === 3 ? 'local' : list('base_type').string(index)!,
  );
  const isKnown = (kind: string, index: number) =>
    /^(image2d_t|(float|struct).*\*)$/.test(kind) || kernel.args[index].type.scalar.bits === 32;
  return kinds.every(isKnown) && list('access_qual').items.includes('write_only');
}

const pixels = (args: readonly KernelArgument[]) =>
  args.flatMap((arg) => ('image' in arg ? [...(arg.image.data as Float32Array)] : []));

test.each((process.env.PASSMILL_DARKTABLE_FILES ?? 'rgbcurve,soften').split(','))(
  'the kernels of %s compute the same after -O2',
  { timeout: 0 },
  async (name) => {
    const folder = join(PEERS, 'darktable');
    // Without contraction every result is fixed to the last bit.
    const flags =
      '-target spir64 -cl-std=CL1.2 -w -cl-kernel-arg-info -O2 -ffp-contract=off -Xclang -disable-llvm-passes -Xclang -no-opaque-pointers';
    const raw = runPeer('clang-15', [
      ...flags.split(' '),
      '-I',
      folder,
      '-emit-llvm',
      '-S',
      '-o-',
      join(folder, `${name}.cl`),
    ]).toString();
    const { text } = await optimize(raw, { passes: ['O2'] });
    const [before, after] = [raw, text].map(
      (ir) => new PoclProgram(runPeer('opt-15', ['-o', '-'], ir), '-x spir -spir-std=1.2'),
    );
    const source = readFileSync(join(folder, `${name}.cl`), 'utf8');
    let compared = 0;
    for (const kernel of parseModule(raw).functions) {
      if (!kernel.isKernel || !isSafe(kernel)) continue;
      for (let trial = 0; trial < TRIALS; trial++) {
        const [expected, actual] = [before, after].map((program) => {
          const launch = launchOf(kernel, source, trial);
          program.run(launch);
          return pixels(launch.args);
        });
        if (`${expected}` !== `${pixels(launchOf(kernel, source, trial).args)}`) compared++;
        expect.soft(actual, `${kernel.name}, trial ${trial}`).toEqual(expected);
      }
    }
    expect(compared).toBeGreaterThan(0);
  },
);
