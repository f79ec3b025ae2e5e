/** The time of each pass of igc-opencl, on dumps of darktable and on modules with more and more kernels. */
import { spawnSync } from 'node:child_process';
import { cloneFunction, optimize, pass } from '../../index.ts';
import { FunctionKind, IgcFunctions, IgcMetadata } from '../../passes/igc/services/index.ts';
import { DARKTABLE_PROGRAMS, dumpDarktable } from '../peers/ocloc.ts';
import { PASSMILL, printRow, startTable } from './harness.ts';

const [FEW, MANY] = [100, 1000];

/** The module with copies of its kernels, until it has `count`. */
async function withKernels(text: string, count: number): Promise<string> {
  @pass({ name: 'copy-kernels', inject: [IgcFunctions, IgcMetadata] })
  class CopyKernels {
    constructor(
      private readonly functions: IgcFunctions,
      private readonly metadata: IgcMetadata,
    ) {}

    runOnModule() {
      const { kernels } = this.functions;
      for (let index = kernels.length; index < count; index++) {
        const original = kernels[index % kernels.length];
        const copy = cloneFunction(original, `${original.name}_${index}`);
        this.functions.set(copy, FunctionKind.kernel);
        this.metadata.copy(original, copy);
      }
    }
  }
  return (await optimize(text, { passes: [CopyKernels] })).text;
}

/** Milliseconds by pass, added up over a fresh process for each input, in bindful and in bindless mode. */
function timePasses(inputs: readonly string[]): Map<string, number> {
  const times = new Map<string, number>();
  for (const input of inputs) {
    for (const mode of ['false', 'true']) {
      const args = ['-passes=igc-opencl', `-bindless-images=${mode}`, '-time-passes', '-disable-output'];
      const { status, stderr } = spawnSync(PASSMILL[0], [...PASSMILL.slice(1), ...args], { input, encoding: 'utf8' });
      if (status !== 0) throw new Error(`igc-opencl failed: ${stderr}`);
      for (const [, time, name] of stderr.matchAll(/^ +([\d.]+) .* (\S+)$/gm))
        times.set(name, (times.get(name) ?? 0) + Number(time) / 2);
    }
  }
  return times;
}

export default async function () {
  const dumps = DARKTABLE_PROGRAMS.map((program) => dumpDarktable(program).before);
  const all = timePasses(dumps);
  const few = timePasses([await withKernels(dumps[0], FEW)]);
  const many = timePasses([await withKernels(dumps[0], MANY)]);
  startTable(`The passes of igc-opencl, in ms (linear growth is ${MANY / FEW}x)`, [
    'pass',
    `${dumps.length} dumps`,
    `${FEW} kernels`,
    `${MANY} kernels`,
    'growth',
  ]);
  for (const [name, time] of [...many].sort(([, a], [, b]) => b - a)) {
    const before = few.get(name)!;
    printRow(
      name,
      ...[all.get(name)!, before, time].map((each) => each.toFixed(1)),
      before ? `${(time / before).toFixed(1)}x` : '',
    );
  }
}
