/** Explains a run of FileCheck: each failed check, the nearest match to it, and the input with both marked. */
import { distance } from 'fastest-levenshtein';
import type { Outcome } from './matcher.ts';
import type { FileCheckOptions } from './options.ts';
import type { Range } from './pattern.ts';

const MAX_CANDIDATE_LINES = 200;
const MAX_COMPARED_LENGTH = 400;

/** A named text, with what it takes to point into it. */
export class Listing {
  readonly lines: string[];
  private readonly starts: number[];

  constructor(
    readonly name: string,
    text: string,
  ) {
    this.lines = text.replace(/\n$/, '').split('\n');
    let next = 0;
    this.starts = this.lines.map((line) => (next += line.length + 1) - line.length - 1);
  }

  /** Both count from 0. */
  locate(offset: number): { line: number; column: number } {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, column: Math.min(offset - this.starts[low], this.lines[low].length) };
  }

  offsetOf(line: number): number {
    return this.starts[line];
  }

  /** Underlines a range, as far as its first line goes. */
  underline({ start, end }: Range): string {
    const { line, column } = this.locate(start);
    return ' '.repeat(column) + '^'.padEnd(Math.min(end - start, this.lines[line].length - column), '~');
  }

  point(range: Range, message: string): string {
    const { line, column } = this.locate(range.start);
    return `${this.name}:${line + 1}:${column + 1}: ${message}\n${this.lines[line]}\n${this.underline(range)}\n`;
  }
}

interface Annotation {
  label: string;
  range: Range;
  text: string;
  isError: boolean;
}

export const at = (offset: number): Range => ({ start: offset, end: offset });

export function report(
  outcomes: readonly Outcome[],
  checks: Listing,
  input: Listing,
  options: FileCheckOptions,
): string {
  const annotations: Annotation[] = [];
  let text = '';
  for (const outcome of outcomes) {
    const { check, range, found, error, notes } = outcome;
    const headline = `${error ? 'error' : 'remark'}: ${check.name}: ${error ?? 'expected string found in input'}`;
    text += check.offset === undefined ? `${headline}: ${check.source}\n` : checks.point(at(check.offset), headline);
    const place = found ? range : at(skipLineEnd(input, range.start));
    text += input.point(place, `note: ${found ? 'found here' : 'scanning from here'}`);
    for (const note of notes) text += `note: ${note}\n`;

    const kind = check.kind === 'PLAIN' ? 'check' : check.kind.toLowerCase();
    const label = `${kind}:${check.offset === undefined ? 'imp' : checks.locate(check.offset).line + 1}`;
    annotations.push({ label, range: place, text: error ? ` error: ${error}` : '', isError: error !== undefined });
    const nearest = found ? undefined : nearestMatch(outcome, input);
    if (nearest === undefined) continue;
    text += input.point(at(nearest), 'note: possible intended match here');
    annotations.push({ label, range: at(nearest), text: ' possible intended match', isError: true });
  }
  const when = options.dumpInput ?? 'fail';
  const dump = when === 'always' || (when === 'fail' && outcomes.some((outcome) => outcome.error));
  return dump ? `${text}\nInput was:\n<<<<<<\n${annotate(input, annotations, options)}>>>>>>\n` : text;
}

/** A search that starts at the end of a line is better shown at the start of the next. */
function skipLineEnd(input: Listing, offset: number): number {
  const { line, column } = input.locate(offset);
  return column === input.lines[line].length && line + 1 < input.lines.length ? input.offsetOf(line + 1) : offset;
}

/** The searched line that shares the most with the check's fixed text, if it shares over half of it. */
function nearestMatch({ check, range }: Outcome, input: Listing): number | undefined {
  const wanted = check.pattern.fixedText().slice(0, MAX_COMPARED_LENGTH);
  const start = skipLineEnd(input, range.start);
  const first = input.locate(start).line;
  const last = Math.min(input.locate(range.end).line, first + MAX_CANDIDATE_LINES);
  let best: number | undefined;
  let bestCost = wanted.length / 2;
  for (let line = first; line <= last; line++) {
    const skipped = Math.max(0, start - input.offsetOf(line));
    const candidate = input.lines[line].slice(skipped).trimStart();
    const compared = candidate.slice(0, MAX_COMPARED_LENGTH);
    // A check may match part of a line, so the line's surplus length costs little.
    const cost = distance(wanted, compared) - 0.95 * Math.max(0, compared.length - wanted.length);
    if (cost >= bestCost) continue;
    bestCost = cost;
    best = input.offsetOf(line) + input.lines[line].length - candidate.length;
  }
  return best;
}

function annotate(input: Listing, annotations: readonly Annotation[], options: FileCheckOptions): string {
  const filter = options.dumpInputFilter ?? (options.dumpInput === 'always' ? 'all' : 'error');
  const context = options.dumpInputContext ?? 5;
  const shown = new Uint8Array(input.lines.length).fill(filter === 'all' ? 1 : 0);
  const byLine = new Map<number, Annotation[]>();
  let width = String(input.lines.length).length + 1;
  for (const annotation of annotations) {
    const { line } = input.locate(annotation.range.start);
    const last = filter === 'annotation-full' ? input.locate(annotation.range.end).line : line;
    if (annotation.isError || filter !== 'error') shown.fill(1, Math.max(0, line - context), last + context + 1);
    byLine.set(line, [...(byLine.get(line) ?? []), annotation]);
    width = Math.max(width, annotation.label.length);
  }
  let text = '';
  for (const [line, content] of input.lines.entries()) {
    if (shown[line]) text += `${`${line + 1}:`.padStart(width)} ${content}\n`;
    else if (line === 0 || shown[line - 1]) text += `${'...'.padStart(width)}\n`;
    for (const { label, range, text: note } of (shown[line] && byLine.get(line)) || []) {
      text += `${label.padEnd(width)} ${input.underline(range)}${note}\n`;
    }
  }
  return text;
}
