/** Replaces a test's CHECK lines with ones made from what its commands print now. Every other line stays as it is. */
import { ScriptError } from '../runner/errors.ts';
import { type CheckLine, DEFINITION, type Segment, segmentOutput } from './segments.ts';

/** What one FileCheck command of the test was given. */
export interface CheckedOutput {
  prefixes: readonly string[];
  output: string;
}

interface Run {
  prefixes: readonly string[];
  segments: Map<string, CheckLine[]>;
}

export function rewriteChecks(test: string, outputs: readonly CheckedOutput[], folders: readonly string[]): string {
  const prefixes = [...new Set(outputs.flatMap((output) => output.prefixes))];
  const isCheck = new RegExp(
    String.raw`^\s*(?:;|//|#)+\s*(?:${prefixes.join('|')})(?:-[A-Z]+|-COUNT-\d+)?(?:\{LITERAL\})?:`,
  );
  const newline = test.includes('\r\n') ? '\r\n' : '\n';
  const comment = /(;|\/\/|#)\s*RUN:/.exec(test)?.[1] ?? ';';
  const lines = (test.endsWith('\n') ? test : test + newline).split(/(?<=\n)/).filter((line) => !isCheck.test(line));

  const segmented = outputs.map(({ output }) => segmentOutput(output, lines.join(''), folders));
  const runs = outputs.map(({ prefixes }, index) => ({
    prefixes,
    segments: new Map(segmented[index].map(({ key, checks }) => [key, checks])),
  }));
  const unused = new Set(prefixes);
  const write = (after: number, prefix: string, { suffix, pattern }: CheckLine): void => {
    lines[after] +=
      `${`${comment} ${prefix}${suffix}:`.padEnd(comment.length + prefix.length + 8)} ${pattern}${newline}`;
    unused.delete(prefix);
  };

  const places = placesIn(lines);
  const keys = mergeOrders(segmented);
  // Checks must stay in the order of the output, even where a pass has moved or added functions.
  let place = lines.findLastIndex((line) => line.includes('RUN:'));
  for (const key of keys) {
    place = Math.max(place, key === keys.at(-1) ? lines.length - 1 : (places.get(key) ?? 0));
    for (const [prefix, checks] of checksByPrefix(key, runs)) for (const check of checks) write(place, prefix, check);
  }
  // FileCheck refuses a prefix that has no check.
  for (const prefix of unused) write(lines.length - 1, prefix, { suffix: '', pattern: '{{.*}}' });
  return test.endsWith('\n') ? lines.join('') : lines.join('').slice(0, -newline.length);
}

/** For each function of the test, the line that opens its body. */
function placesIn(lines: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  let name: string | undefined;
  for (const [index, line] of lines.entries()) {
    name ??= DEFINITION.exec(line)?.[1];
    if (name === undefined || !/[{}]\s*(;.*\s*)?$/.test(line)) continue;
    places.set(name, index);
    name = undefined;
  }
  return places;
}

/** One order of all keys that agrees with each run's. */
function mergeOrders(runs: readonly Segment[][]): string[] {
  const keys: string[] = [];
  for (const segments of runs) {
    let next = 0;
    for (const { key } of segments) {
      const known = keys.indexOf(key, next);
      if (known >= 0) next = known + 1;
      else if (!keys.includes(key)) keys.splice(next++, 0, key);
    }
  }
  return keys;
}

/** Each run takes its first prefix on which all runs with that prefix agree. */
function checksByPrefix(key: string, runs: readonly Run[]): Map<string, CheckLine[]> {
  const textOf = (run: Run): string => JSON.stringify(run.segments.get(key) ?? []);
  const chosen = new Map<string, CheckLine[]>();
  for (const run of runs) {
    const checks = run.segments.get(key) ?? [];
    if (checks.length === 0 || run.prefixes.some((prefix) => chosen.has(prefix))) continue;
    const prefix = run.prefixes.find((candidate) =>
      runs.every(
        (other) =>
          !other.prefixes.includes(candidate) ||
          (textOf(other) === textOf(run) && !other.prefixes.some((its) => chosen.has(its))),
      ),
    );
    if (!prefix)
      throw new ScriptError(
        `RUN lines that share ${run.prefixes.join(', ')} print different text (${key}): give each a prefix of its own`,
      );
    chosen.set(prefix, checks);
  }
  return chosen;
}
