/** Parses POSIX extended regular expressions over bytes, accepting and refusing what LLVM's FileCheck does. */
import { CheckError } from './errors.ts';

export type Anchor = 'line-start' | 'line-end' | 'word-start' | 'word-end';

export type RegexNode =
  | { kind: 'text'; text: string }
  | { kind: 'set'; members: Uint8Array }
  | { kind: 'anchor'; anchor: Anchor }
  | { kind: 'backref'; group: number }
  /** `index` 0 is a group that captures nothing. */
  | { kind: 'group'; index: number; branches: RegexNode[][] }
  | { kind: 'repeat'; node: RegexNode; min: number; max: number };

const MAX_COUNT = 255;
const MAX_NESTING = 200;
const NEWLINE = 10;
const ANY = new Uint8Array(256).fill(1).fill(0, NEWLINE, NEWLINE + 1);

const CLASSES = new Map([
  ['alnum', /[a-zA-Z0-9]/],
  ['alpha', /[a-zA-Z]/],
  ['blank', /[ \t]/],
  ['cntrl', /[\x01-\x1f\x7f]/],
  ['digit', /[0-9]/],
  ['graph', /[!-~]/],
  ['lower', /[a-z]/],
  ['print', /[ -~]/],
  ['punct', /[!-/:-@[-`{-~]/],
  ['space', /[ \t-\r]/],
  ['upper', /[A-Z]/],
  ['xdigit', /[0-9a-fA-F]/],
]);

const SIMPLE_REPEATS: Record<string, [min: number, max: number]> = {
  '*': [0, Infinity],
  '+': [1, Infinity],
  '?': [0, 1],
};

export interface ParsedRegex {
  branches: RegexNode[][];
  groups: number;
}

/** Groups are numbered from `firstGroup`, since a check's regular expressions share one numbering. */
export function parseRegex(source: string, firstGroup: number, ignoreCase: boolean): ParsedRegex {
  const parser = new RegexParser(source, firstGroup, ignoreCase);
  const branches = parser.alternatives(0);
  return { branches, groups: parser.nextGroup - firstGroup };
}

function invalid(reason: string): never {
  throw new CheckError(`invalid regex: ${reason}`);
}

class RegexParser {
  private at = 0;
  private readonly closedGroups = new Set<number>();
  nextGroup: number;

  constructor(
    private readonly source: string,
    private readonly firstGroup: number,
    private readonly ignoreCase: boolean,
  ) {
    this.nextGroup = firstGroup;
  }

  alternatives(depth: number): RegexNode[][] {
    if (depth > MAX_NESTING) invalid(`more than ${MAX_NESTING} nested groups`);
    const branches: RegexNode[][] = [];
    do {
      const branch: RegexNode[] = [];
      while (this.more() && !this.sees('|') && !(depth > 0 && this.sees(')'))) branch.push(this.repeated(depth));
      if (branch.length === 0) invalid('empty (sub)expression');
      branches.push(branch);
    } while (this.eat('|'));
    return branches;
  }

  private repeated(depth: number): RegexNode {
    if (this.seesRepeat()) invalid('repetition-operator operand invalid');
    const isCaret = this.sees('^');
    const node = this.atom(depth);
    if (!this.seesRepeat()) return node;
    if (isCaret) invalid('repetition-operator operand invalid');
    const [min, max] = SIMPLE_REPEATS[this.source[this.at++]] ?? this.bounds();
    return { kind: 'repeat', node, min, max };
  }

  private bounds(): [min: number, max: number] {
    const found = /^(\d+)(,(\d*))?\}/.exec(this.source.slice(this.at));
    if (!found) invalid('braces not balanced');
    this.at += found[0].length;
    const min = Number(found[1]);
    const max = found[2] === undefined ? min : found[3] === '' ? Infinity : Number(found[3]);
    if (min > max || (max === Infinity ? min : max) > MAX_COUNT) invalid('invalid repetition count(s)');
    return [min, max];
  }

  private atom(depth: number): RegexNode {
    const char = this.source[this.at++];
    switch (char) {
      case '(':
        return this.group(depth);
      case ')':
        return invalid('parentheses not balanced');
      case '^':
        return { kind: 'anchor', anchor: 'line-start' };
      case '$':
        return { kind: 'anchor', anchor: 'line-end' };
      case '.':
        return { kind: 'set', members: ANY };
      case '[':
        return this.bracket();
      case '\\':
        return this.escape();
      default:
        return { kind: 'text', text: char };
    }
  }

  private group(depth: number): RegexNode {
    const index = this.nextGroup++;
    const branches = this.sees(')') ? [[]] : this.alternatives(depth + 1);
    if (!this.eat(')')) invalid('parentheses not balanced');
    this.closedGroups.add(index);
    return { kind: 'group', index, branches };
  }

  /** POSIX has no `\d` or `\n`: an escaped character stands for itself. */
  private escape(): RegexNode {
    if (!this.more()) invalid('trailing backslash (\\)');
    const char = this.source[this.at++];
    if (char < '1' || char > '9') return { kind: 'text', text: char };
    if (!this.closedGroups.has(this.firstGroup + Number(char) - 1)) invalid('invalid backreference number');
    return { kind: 'backref', group: Number(char) };
  }

  private bracket(): RegexNode {
    if (this.eat('[:<:]]')) return { kind: 'anchor', anchor: 'word-start' };
    if (this.eat('[:>:]]')) return { kind: 'anchor', anchor: 'word-end' };
    const members = new Uint8Array(256);
    const negated = this.eat('^');
    if (this.sees(']') || this.sees('-')) members[this.source.charCodeAt(this.at++)] = 1;
    while (this.more() && !this.sees(']') && !this.sees('-]')) this.bracketTerm(members);
    if (this.eat('-')) members['-'.charCodeAt(0)] = 1;
    if (!this.eat(']')) invalid('brackets ([ ]) not balanced');
    if (this.ignoreCase) {
      for (let upper = 65; upper <= 90; upper++) members[upper] = members[upper + 32] |= members[upper];
    }
    if (negated) for (let code = 0; code < 256; code++) members[code] = ANY[code] & ~members[code];
    return { kind: 'set', members };
  }

  private bracketTerm(members: Uint8Array): void {
    if (this.sees('-')) invalid('invalid character range');
    if (this.eat('[:')) {
      const test = CLASSES.get(this.until(':]')) ?? invalid('invalid character class');
      for (let code = 0; code < 128; code++) if (test.test(String.fromCharCode(code))) members[code] = 1;
    } else if (this.eat('[=')) {
      members[this.element('=]')] = 1;
    } else {
      const first = this.symbol();
      const last = !this.sees('-]') && this.eat('-') ? this.symbol() : first;
      if (first > last) invalid('invalid character range');
      members.fill(1, first, last + 1);
    }
  }

  private symbol(): number {
    if (!this.more()) invalid('brackets ([ ]) not balanced');
    return this.eat('[.') ? this.element('.]') : this.source.charCodeAt(this.at++);
  }

  private element(close: string): number {
    const name = this.until(close);
    return name.length === 1 ? name.charCodeAt(0) : invalid('invalid collating element');
  }

  private until(close: string): string {
    const end = this.source.indexOf(close, this.at);
    if (end < 0) invalid('brackets ([ ]) not balanced');
    const text = this.source.slice(this.at, end);
    this.at = end + close.length;
    return text;
  }

  private seesRepeat(): boolean {
    const char = this.source[this.at];
    return char === '*' || char === '+' || char === '?' || (char === '{' && /\d/.test(this.source[this.at + 1] ?? ''));
  }

  private more(): boolean {
    return this.at < this.source.length;
  }

  private sees(text: string): boolean {
    return this.source.startsWith(text, this.at);
  }

  private eat(text: string): boolean {
    if (!this.sees(text)) return false;
    this.at += text.length;
    return true;
  }
}
