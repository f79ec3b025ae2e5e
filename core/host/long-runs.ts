/**
 * Sets V8 up for runs of a second or more. With its usual flags the optimizing compiler takes twice as much processor
 * time as passmill's own code, and its results come too late.
 */
import { readdirSync } from 'node:fs';
import { showClassesOfValue } from '../ir/value-samples.ts';

type Flag = readonly [wanted: string, usual: string];

const inlining = (budget: number): Flag => [
  `--max-inlined-bytecode-size-cumulative=${budget}`,
  '--max-inlined-bytecode-size-cumulative=920',
];
const without = (feature: string): Flag => [`--no-${feature}`, `--${feature}`];

const ALWAYS: readonly Flag[] = [
  // Otherwise one large function makes V8 put all later ones in the old generation, where they are costly to free.
  without('allocation-site-pretenuring'),
  // The young generation starts small, and each collection of it copies the module that is in work.
  ['--semi-space-growth-factor=16', '--semi-space-growth-factor=2'],
  // An operand is one of a dozen classes, and beyond this many V8 looks each of its properties up in a table.
  ['--max-valid-polymorphic-map-count=16', '--max-valid-polymorphic-map-count=4'],
  ...['peeling', 'rotation', 'variable'].map((phase) => without(`turbo-loop-${phase}`)),
  without('turbo-escape'),
  without('turbo-inline-array-builtins'),
];

const PROFILES = {
  /** Much code runs for a short while each, so compiling must be cheap. */
  long: [...ALWAYS, inlining(100)],
  /** The readers and writers run long enough to repay better code. The budget just fits an instruction's constructor. */
  huge: [...ALWAYS, inlining(170)],
};

export type RunLength = keyof typeof PROFILES | 'short';

export const runLengthFor = (bytes: number): RunLength =>
  bytes > 2 ** 22 ? 'huge' : bytes > 2 ** 18 ? 'long' : 'short';

/**
 * V8 compiles on four threads however few cores there are, and they crowd out the thread that does the work. Linux lets
 * each thread have its own priority. It cannot be raised again.
 */
async function favourMainThread(): Promise<void> {
  if (process.platform !== 'linux') return;
  const { getPriority, setPriority } = await import('node:os');
  const lower = Math.min(getPriority() + 8, 19);
  try {
    for (const thread of readdirSync('/proc/self/task').map(Number))
      if (thread !== process.pid) setPriority(thread, lower);
  } catch {
    // A sandbox may forbid it, which only costs time.
  }
}

/**
 * Runs the action under the flags for its length. They are put back, since cached code fits one set of flags only.
 * `ownsProcess` says that the process does nothing else, and has started no threads of its own.
 */
export async function tunedFor<T>(length: RunLength, action: () => Promise<T>, ownsProcess = false): Promise<T> {
  if (length === 'short') return action();
  if (ownsProcess) await favourMainThread();
  const { setFlagsFromString } = await import('node:v8');
  for (const [wanted] of PROFILES[length]) setFlagsFromString(wanted);
  showClassesOfValue();
  try {
    return await action();
  } finally {
    for (const [, usual] of PROFILES[length]) setFlagsFromString(usual);
  }
}
