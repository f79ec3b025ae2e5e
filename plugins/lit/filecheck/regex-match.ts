/**
 * Finds the leftmost-longest match, as POSIX requires. JavaScript's RegExp takes the first alternative that fits
 * instead, which changes what a variable captures and where the next check starts, and can take exponential time.
 * This is a backtracker that never revisits a state, so a search is linear in the text.
 */
import { CheckError } from './errors.ts';
import type { Anchor, RegexNode } from './regex-syntax.ts';

/** The text to search. `folded` is the same text, in lower case when case is ignored. */
export interface Subject {
  text: string;
  folded: string;
}

export interface RegexMatch {
  start: number;
  end: number;
  /** Group `n` spans `marks[2n]` to `marks[2n + 1]`. */
  marks: readonly number[];
}

/** `span` is `set*`, the commonest loop. */
type Op = 'text' | 'set' | 'span' | 'anchor' | 'backref' | 'mark' | 'fork' | 'jump';

/** One shape for every step keeps the inner loop monomorphic. `target` is a step, a mark or a group. */
interface Step {
  op: Op;
  text: string;
  members: Uint8Array | undefined;
  target: number;
}

const MAX_STEPS = 1_000_000;

export const foldCase = (text: string): string => text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase());

const isWordChar = (char: string | undefined): boolean => char !== undefined && /\w/.test(char);

const ANCHORS: Record<Anchor, (text: string, at: number) => boolean> = {
  'line-start': (text, at) => at === 0 || text[at - 1] === '\n',
  'line-end': (text, at) => at === text.length || text[at] === '\n',
  'word-start': (text, at) => !isWordChar(text[at - 1]) && isWordChar(text[at]),
  'word-end': (text, at) => isWordChar(text[at - 1]) && !isWordChar(text[at]),
};

export class Regex {
  private readonly steps: Step[] = [];
  /** The first step of each term of the outermost sequence. */
  private readonly terms: number[] = [];
  private readonly backrefs: number[] = [];
  private crossesLines = false;
  private hasChoices = false;
  /** The longest text that every match contains. */
  private required = '';

  /** Only the groups in `captured` are recorded. */
  constructor(
    nodes: readonly RegexNode[],
    private readonly captured: ReadonlySet<number>,
    private readonly ignoreCase: boolean,
  ) {
    for (const node of nodes) this.compile(node, true);
    this.terms.push(this.steps.length);
  }

  search(subject: Subject): RegexMatch | undefined {
    const { folded } = subject;
    const prefix = this.steps[0]?.op === 'text' ? this.steps[0].text : '';
    const walk = new Walk(this.steps, this.backrefs, subject);
    let requiredAt = -1;
    for (let start = 0; start <= folded.length; start++) {
      if (requiredAt < start && this.required !== '') {
        requiredAt = folded.indexOf(this.required, start);
        if (requiredAt < 0) return undefined;
        if (!this.crossesLines) start = Math.max(start, folded.lastIndexOf('\n', requiredAt) + 1);
      }
      if (prefix !== '' && (start = folded.indexOf(prefix, start)) < 0) return undefined;
      let end = -1;
      let marks: readonly number[] = [];
      walk.run(0, this.steps.length, start, (at, found) => {
        if (at <= end) return;
        end = at;
        marks = found;
      });
      if (end < 0) continue;
      const ambiguous = this.hasChoices && this.captured.size > 0 && this.backrefs.length === 0;
      return { start, end, marks: ambiguous ? this.dissect(subject, start, end) : marks };
    }
    return undefined;
  }

  /** Shares a match out among its terms: from the left, each takes the most that leaves the rest a match. */
  private dissect(subject: Subject, start: number, end: number): number[] {
    const endsOf = (first: number, last: number, from: number): number[] => {
      const ends: number[] = [];
      new Walk(this.steps, [], subject).run(first, last, from, (at) => ends.push(at));
      return ends;
    };
    const marks: number[] = [];
    let at = start;
    for (let term = 0; term + 1 < this.terms.length; term++) {
      const [first, next] = [this.terms[term], this.terms[term + 1]];
      if (this.steps[first].op === 'mark') marks[this.steps[first].target] = at;
      const ends = endsOf(first, next, at).sort((a, b) => b - a);
      at = ends.find((from) => ends.length === 1 || endsOf(next, this.steps.length, from).includes(end)) ?? at;
    }
    return marks;
  }

  private emit(op: Op, target = 0, text = '', members?: Uint8Array): Step {
    if (this.steps.length > MAX_STEPS) throw new CheckError('invalid regex: its repetitions make it too large');
    const step = { op, text, members, target };
    this.steps.push(step);
    return step;
  }

  private startTerm(outermost: boolean): void {
    if (outermost && this.terms.at(-1) !== this.steps.length) this.terms.push(this.steps.length);
  }

  private compile(node: RegexNode, outermost: boolean): void {
    if (node.kind === 'group') return this.compileGroup(node.index, node.branches, outermost);
    if (node.kind === 'repeat' && node.max === 0) return;
    this.startTerm(outermost);
    switch (node.kind) {
      case 'text': {
        const { text } = this.emit('text', 0, this.ignoreCase ? foldCase(node.text) : node.text);
        if (outermost && text.length > this.required.length) this.required = text;
        this.crossesLines ||= text.includes('\n');
        break;
      }
      case 'set':
        this.emit('set', 0, '', node.members);
        this.crossesLines ||= node.members[10] === 1;
        break;
      case 'anchor':
        this.emit('anchor', 0, node.anchor);
        break;
      case 'backref':
        this.emit('backref', node.group);
        this.backrefs.push(node.group);
        break;
      case 'repeat':
        this.compileRepeat(node.node, node.min, node.max);
    }
  }

  private compileGroup(index: number, branches: readonly RegexNode[][], outermost: boolean): void {
    const mark = (target: number): void => {
      if (!this.captured.has(index)) return;
      this.startTerm(outermost);
      this.emit('mark', target);
    };
    mark(2 * index);
    if (branches.length === 1) {
      for (const node of branches[0]) this.compile(node, outermost);
    } else {
      this.startTerm(outermost);
      this.hasChoices = true;
      const exits = branches.map((branch, position) => {
        const fork = position + 1 < branches.length ? this.emit('fork') : undefined;
        for (const node of branch) this.compile(node, false);
        const exit = this.emit('jump');
        if (fork) fork.target = this.steps.length;
        return exit;
      });
      for (const exit of exits) exit.target = this.steps.length;
    }
    mark(2 * index + 1);
  }

  private compileRepeat(node: RegexNode, min: number, max: number): void {
    this.hasChoices ||= node.kind === 'group';
    for (let count = 0; count < min; count++) this.compile(node, false);
    if (node.kind === 'set' && max === Infinity) {
      this.emit('span', 0, '', node.members);
      this.crossesLines ||= node.members[10] === 1;
      return;
    }
    const loop = this.steps.length;
    const forks: Step[] = [];
    for (let count = max === Infinity ? 1 : max - min; count > 0; count--) {
      forks.push(this.emit('fork'));
      this.compile(node, false);
    }
    if (max === Infinity) this.emit('jump', loop);
    for (const fork of forks) fork.target = this.steps.length;
  }
}

interface Path {
  index: number;
  at: number;
  marks: readonly number[];
}

/** Follows every path through the steps, greedy choices first. States that one start has tried are not tried by the next. */
class Walk {
  private readonly seen = new Set<number | string>();
  private furthestSeen = -1;
  /** For each span, the run of characters that it last went over. */
  private readonly spanned: ({ from: number; to: number } | undefined)[] = [];

  constructor(
    private readonly steps: readonly Step[],
    private readonly backrefs: readonly number[],
    private readonly subject: Subject,
  ) {}

  run(first: number, last: number, start: number, reached: (at: number, marks: readonly number[]) => void): void {
    const { steps, seen } = this;
    const { text, folded } = this.subject;
    if (start > this.furthestSeen && seen.size > 0) seen.clear();
    const pending: Path[] = [{ index: first, at: start, marks: [] }];
    paths: for (let path = pending.pop(); path; path = pending.pop()) {
      let { index, at, marks } = path;
      while (index !== last) {
        const step = steps[index++];
        switch (step.op) {
          case 'text':
            if (!folded.startsWith(step.text, at)) continue paths;
            at += step.text.length;
            break;
          case 'set':
            if (at === text.length || step.members?.[text.charCodeAt(at++)] === 0) continue paths;
            break;
          case 'span':
            this.span(index, last, at, marks, pending);
            continue paths;
          case 'anchor':
            if (!ANCHORS[step.text as Anchor](text, at)) continue paths;
            break;
          case 'backref': {
            const [from, to] = [marks[2 * step.target], marks[2 * step.target + 1]];
            if (to === undefined || !text.startsWith(text.slice(from, to), at)) continue paths;
            at += to - from;
            break;
          }
          case 'mark': {
            const marked = marks.slice();
            marked[step.target] = at;
            marks = marked;
            break;
          }
          case 'fork':
            if (!this.isNew(index, at, marks)) continue paths;
            pending.push({ index: step.target, at, marks });
            break;
          case 'jump':
            index = step.target;
        }
      }
      reached(at, marks);
    }
  }

  /** Queues the places where the span before step `next` can end, longest on top, leaving out those that must fail. */
  private span(next: number, last: number, from: number, marks: readonly number[], pending: Path[]): void {
    const { steps } = this;
    const { text, folded } = this.subject;
    const members = steps[next - 1].members!;
    let following = next;
    while (following !== last && steps[following].op === 'mark') following++;
    const needed = following !== last && steps[following].op === 'text' ? steps[following].text : '';
    const neededCode = needed.charCodeAt(0);
    const known = this.backrefs.length === 0 ? this.spanned[next] : undefined;
    if (known && from >= known.from && from <= known.to) return;
    let at = from;
    for (; at !== known?.from; at++) {
      const fits = needed === '' || (folded.charCodeAt(at) === neededCode && folded.startsWith(needed, at));
      if (fits && this.isNew(next, at, marks)) pending.push({ index: next, at, marks });
      if (at === text.length || members[text.charCodeAt(at)] === 0) break;
    }
    this.spanned[next] = { from, to: at === known?.from ? known.to : at };
  }

  private isNew(index: number, at: number, marks: readonly number[]): boolean {
    const known = this.seen.size;
    if (at > this.furthestSeen) this.furthestSeen = at;
    return this.seen.add(this.state(index, at, marks)).size > known;
  }

  /** What follows a step depends on the position, and on the text of any group that is referred back to. */
  private state(index: number, at: number, marks: readonly number[]): number | string {
    const state = at * (this.steps.length + 1) + index;
    if (this.backrefs.length === 0) return state;
    return `${state} ${this.backrefs.map((group) => `${marks[2 * group]} ${marks[2 * group + 1]}`).join()}`;
  }
}
