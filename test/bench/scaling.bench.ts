/** How the time of each pass grows with one very large function. Four times the input should cost about four times as much. */
import { createRequire } from 'node:module';
import type * as Passmill from '../../index.ts';
import { LARGE_DATA_FLOW } from '../passes/generic/large-data-flow.ts';
import { LARGE_FUNCTIONS } from './large-functions.ts';
import { formatTime, printRow, startTable } from './harness.ts';

const { optimize, pass } = createRequire(import.meta.url)('../../dist/index.cjs') as typeof Passmill;

const PASSES =
  'sroa early-cse gvn sccp instsimplify instcombine dse memcpyopt infer-address-spaces scalarizer loop-unroll O2';
const SIZE = 100_000;

/** The pass alone, without reading and writing. */
async function millisecondsFor(name: string, text: string) {
  const readings: number[] = [];
  const Clock = pass({ name: 'clock' })(
    class {
      run(fn: Passmill.Func) {
        if (fn.blocks.length && fn.name === 'f') readings.push(process.cpuUsage().user / 1000);
      }
    },
  );

  await optimize(text, { passes: [Clock, name, Clock] });
  return readings[1] - readings[0];
}

export default async function bench() {
  startTable('Passes on one large function', [
    'pass',
    'slowest shape',
    `CPU time at ${SIZE}`,
    'against a quarter of that size',
  ]);
  const bodies = Object.entries({ ...LARGE_DATA_FLOW, ...LARGE_FUNCTIONS }).map(([name, shape]) => ({
    name,
    small: shape(SIZE / 4),
    large: shape(SIZE),
  }));
  for (const name of (process.env.PASSES ?? PASSES).split(' ')) {
    let slowest = { ...bodies[0], time: 0 };
    for (const body of bodies) {
      const time = await millisecondsFor(name, body.large);
      if (time > slowest.time) slowest = { ...body, time };
    }
    printRow(
      name,
      slowest.name,
      formatTime(slowest.time),
      `${(slowest.time / (await millisecondsFor(name, slowest.small))).toFixed(1)}x`,
    );
  }
}
