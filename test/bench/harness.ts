/** Times whole processes side by side. A `*.bench.ts` file exports a function that prints its table with these. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A program and its arguments. */
export type Argv = readonly string[];

export const PASSMILL: Argv = [process.execPath, fileURLToPath(new URL('../../dist/passmill.cjs', import.meta.url))];

/** A folder for inputs and outputs, removed at exit. */
export const SCRATCH = mkdtempSync(join(tmpdir(), 'passmill-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

// Node spends about 30 ms at start-up reading extra certificates, which passmill never uses.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export interface Side {
  /** Run one after the other; their times add up. */
  readonly commands: readonly Argv[];
  /** For a peer that is known to fail on some of the inputs. */
  readonly mayFail?: boolean;
  /** Runs ahead of each round, untimed. */
  readonly before?: () => void;
}

function run([program, ...args]: Argv, mayFail = false): number {
  const start = performance.now();
  const { status, error, stderr } = spawnSync(program, args, {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 2 ** 28,
  });
  const elapsed = performance.now() - start;
  if (error || (status !== 0 && !mayFail))
    throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return elapsed;
}

/** The largest resident size of any of the commands, in MiB, by GNU time. */
function peakMemory({ commands, mayFail, before }: Side): number {
  const report = join(SCRATCH, 'peak');
  before?.();
  const peaks = commands.map((command) => {
    run(['/usr/bin/time', '-q', '-f', '%M', '-o', report, ...command], mayFail);
    return Number(readFileSync(report, 'utf8').trim().split('\n').at(-1));
  });
  return Math.max(...peaks) / 1024;
}

export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** What this process itself takes to start another. It grows with this one's size, and would flatter short runs. */
const spawnOverhead = () => median([0, 1, 2].map(() => run(['true'])));

export interface Measured {
  readonly milliseconds: number;
  readonly mebibytes: number;
}

/** Median wall time and peak memory of each side. The sides take turns, after two rounds that fill passmill's caches. */
export function measure(sides: readonly Side[], rounds = 5): Measured[] {
  if (rounds > 1) sides.forEach(peakMemory);
  const mebibytes = sides.map(peakMemory);
  const times = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    sides.forEach(({ commands, mayFail, before }, index) => {
      before?.();
      const overhead = spawnOverhead();
      times[index].push(commands.reduce((sum, command) => sum + run(command, mayFail) - overhead, 0));
    });
  }
  return sides.map((_side, index) => ({ milliseconds: median(times[index]), mebibytes: mebibytes[index] }));
}

export const formatTime = (milliseconds: number) =>
  milliseconds < 1000 ? `${milliseconds.toPrecision(3)} ms` : `${(milliseconds / 1000).toFixed(2)} s`;

export const printRow = (...cells: readonly (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

/** Starts a Markdown table. Without columns it is the one that `compare` fills. */
export function startTable(
  title: string,
  columns = ['work', 'against', 'passmill', 'peer', 'speed-up', 'passmill MiB', 'peer MiB'],
) {
  console.log(`\n## ${title}\n`);
  printRow(...columns);
  printRow(...columns.map(() => '---'));
}

/** Measures both sides and prints their row. */
export function compare(work: string, against: string, ours: Side | Argv, theirs: Side | Argv, rounds = 5) {
  const [own, peer] = measure(
    [ours, theirs].map((side) => ('commands' in side ? side : { commands: [side] })),
    rounds,
  );
  const ratio = peer.milliseconds / own.milliseconds;
  printRow(
    work,
    against,
    formatTime(own.milliseconds),
    formatTime(peer.milliseconds),
    `${ratio.toFixed(2)}x`,
    own.mebibytes.toFixed(0),
    peer.mebibytes.toFixed(0),
  );
}
