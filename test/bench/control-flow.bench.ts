/** How the time of the control-flow passes grows with one very large function. They run one after the other on each shape. */
import { createRequire } from 'node:module';
import type * as Passmill from '../../index.ts';
import { formatTime, printRow, startTable } from './harness.ts';
import { LARGE_FUNCTIONS } from './large-functions.ts';

const { optimize, pass } = createRequire(import.meta.url)('../../dist/index.cjs') as typeof Passmill;

const SIZE = 100_000;
const PASSES =
  `mem2reg inline require<uniformity> jump-threading fix-irreducible loop-simplify lcssa licm lower-switch adce
  simplifycfg globaldce debugify strip-debug`.split(/\s+/);

/** The processor time of each pass, in milliseconds. */
async function timesOn(text: string) {
  const readings: number[] = [];
  const Clock = pass({ name: 'clock' })(
    class {
      runOnModule(module: Passmill.Module) {
        module.loadAll();
        readings.push(process.cpuUsage().user / 1000);
      }
    },
  );
  await optimize(text, { passes: [Clock, ...PASSES.flatMap((name) => [name, Clock])] });
  return PASSES.map((_, index) => readings[index + 1] - readings[index]);
}

export default async function bench() {
  const runs = [];
  for (const [shape, text] of Object.entries(LARGE_FUNCTIONS))
    runs.push({ shape, small: await timesOn(text(SIZE / 4)), large: await timesOn(text(SIZE)) });
  const columns = ['pass', 'slowest shape', `CPU time at ${SIZE}`, 'against a quarter of that size'];
  startTable('Control-flow passes on one large function', columns);
  for (const [index, name] of PASSES.entries()) {
    const { shape, small, large } = runs.reduce((slowest, run) =>
      run.large[index] > slowest.large[index] ? run : slowest,
    );
    printRow(name, shape, formatTime(large[index]), `${(large[index] / small[index]).toFixed(1)}x`);
  }
}
