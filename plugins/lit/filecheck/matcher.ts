/** Walks the checks over the input, and records where each one matched or failed. */
import type { Check, Step } from './directives.ts';
import { CheckError } from './errors.ts';
import type { FileCheckOptions } from './options.ts';
import type { Range } from './pattern.ts';
import { foldCase } from './regex-match.ts';
import type { Variables } from './variables.ts';

export interface Outcome {
  check: Check;
  /** What matched, or else what was searched. */
  range: Range;
  found: boolean;
  error?: string;
  notes: string[];
}

export class Matcher {
  /** Failures, and when verbose the matches too. */
  readonly outcomes: Outcome[] = [];
  private readonly folded: string;

  constructor(
    private readonly input: string,
    private readonly variables: Variables,
    private readonly options: FileCheckOptions,
  ) {
    this.folded = options.ignoreCase ? foldCase(input) : input;
  }

  /** Labels cut the input into blocks first. A failure ends only its own block, so each block reports one. */
  run(steps: readonly Step[]): void {
    let blockStart = 0;
    let first = 0;
    for (let last = 0; last <= steps.length; last++) {
      const label = steps[last]?.check;
      if (last < steps.length && label?.kind !== 'LABEL') continue;
      const blockEnd = label ? this.expect(label, blockStart, this.input.length)?.end : this.input.length;
      if (blockEnd === undefined) return;
      if (first > 0 && this.options.enableVarScope) this.variables.clearLocals();
      let at: number | undefined = blockStart;
      for (const step of steps.slice(first, last + 1)) if (at !== undefined) at = this.step(step, at, blockEnd);
      blockStart = blockEnd;
      first = last + 1;
    }
  }

  /** Returns where the next step starts, or nothing after a failure. */
  private step({ check, unordered }: Step, from: number, to: number): number | undefined {
    const excluded: Check[] = [];
    let start = from;
    let group: Range[] = [];
    for (const [index, item] of unordered.entries()) {
      if (item.kind === 'NOT') {
        excluded.push(item);
        continue;
      }
      if (!this.addToGroup(item, group, start, to)) return undefined;
      if (unordered[index + 1]?.kind === 'DAG') continue;
      if (!this.exclude(excluded.splice(0), start, group[0].start)) return undefined;
      start = group[group.length - 1].end;
      group = [];
    }
    const match = check ? this.inOrder(check, start, to) : { start: to, end: to };
    return match && this.exclude(excluded, start, match.start) ? match.end : undefined;
  }

  private inOrder(check: Check, from: number, to: number): Range | undefined {
    const whole = { start: from, end: from };
    for (let done = 0; done < check.count; done++) {
      const match = this.expect(check, whole.end, to, check.count > 1 ? ` (${done + 1} out of ${check.count})` : '');
      if (!match) return undefined;
      // An empty line is found by the newline before it, which is not part of the match.
      if (check.kind === 'EMPTY') match.start++;
      const error = this.wrongLine(check, from, match.start);
      if (error) return this.fail(check, match, true, error);
      if (done === 0) whole.start = match.start;
      whole.end = match.end;
      this.succeed(check, match);
    }
    return whole;
  }

  private wrongLine({ kind }: Check, previousEnd: number, start: number): string | undefined {
    if (kind === 'PLAIN' || kind === 'LABEL') return undefined;
    const newlines = this.input.slice(previousEnd, start).match(/\r\n|\n\r|[\n\r]/g)?.length ?? 0;
    if (kind === 'SAME') return newlines === 0 ? undefined : 'is not on the same line as the previous match';
    if (newlines === 0) return 'is on the same line as previous match';
    return newlines === 1 ? undefined : 'is not on the line after the previous match';
  }

  /** Finds a DAG check's first match that overlaps no other of its group, which is kept sorted. */
  private addToGroup(check: Check, group: Range[], from: number, to: number): boolean {
    for (let at = from, next = 0; ; at = group[next++].end) {
      const match = this.expect(check, at, to);
      if (!match) return false;
      if (this.options.allowDeprecatedDagOverlap) {
        const [all = match] = group;
        group[0] = { start: Math.min(all.start, match.start), end: Math.max(all.end, match.end) };
      } else {
        while (next < group.length && group[next].end <= match.start) next++;
        if (next < group.length && group[next].start < match.end) continue;
        group.splice(next, 0, match);
      }
      this.succeed(check, match);
      return true;
    }
  }

  private exclude(checks: readonly Check[], from: number, to: number): boolean {
    const before = this.outcomes.length;
    for (const check of checks) {
      const match = this.search(check, from, to);
      if (typeof match === 'object') this.fail(check, match, true, 'excluded string found in input');
    }
    return this.outcomes.length === before;
  }

  private expect(check: Check, from: number, to: number, detail = ''): Range | undefined {
    const match = this.search(check, from, to);
    if (match === 'absent')
      this.fail(check, { start: from, end: to }, false, `expected string not found in input${detail}`);
    return typeof match === 'object' ? match : undefined;
  }

  private search(check: Check, from: number, to: number): Range | 'absent' | 'failed' {
    try {
      const match = check.pattern.find({ text: this.input.slice(from, to), folded: this.folded.slice(from, to) });
      return match ? { start: from + match.start, end: from + match.end } : 'absent';
    } catch (error) {
      if (!(error instanceof CheckError)) throw error;
      this.outcomes.push({ check, range: { start: from, end: to }, found: false, error: error.message, notes: [] });
      return 'failed';
    }
  }

  private succeed(check: Check, range: Range): void {
    if (this.options.verbose)
      this.outcomes.push({ check, range, found: true, notes: check.pattern.describeSubstitutions() });
  }

  private fail(check: Check, range: Range, found: boolean, error: string): undefined {
    this.outcomes.push({ check, range, found, error, notes: check.pattern.describeSubstitutions() });
    return undefined;
  }
}
