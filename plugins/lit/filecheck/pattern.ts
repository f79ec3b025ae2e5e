/** What one check looks for: fixed text, `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[#numeric]]`. */
import { CheckError } from './errors.ts';
import { formatNumber, parseNumericBlock, readNumber, wildcardOf } from './numeric.ts';
import type { FileCheckOptions } from './options.ts';
import { foldCase, Regex, type Subject } from './regex-match.ts';
import { parseRegex, type RegexNode } from './regex-syntax.ts';
import { undefinedVariable, VARIABLE_NAME, type Variables } from './variables.ts';

export interface Range {
  start: number;
  end: number;
}

/** Text that is known only when the check is tried. */
interface Substitution {
  source: string;
  node: { kind: 'text'; text: string };
  value(): string;
}

export interface PatternStyle {
  literal: boolean;
  fullLine: boolean;
}

const MAX_BACKREF = 9;

export class Pattern {
  private readonly nodes: RegexNode[] = [];
  private readonly substitutions: Substitution[] = [];
  private readonly captures: { group: number; assign(text: string): void }[] = [];
  private readonly capturedGroups = new Set<number>();
  private readonly groupOfString = new Map<string, number>();
  private readonly ignoreCase: boolean;
  private nextGroup = 1;

  constructor(
    source: string,
    style: PatternStyle,
    private readonly line: number | undefined,
    private readonly variables: Variables,
    options: FileCheckOptions,
  ) {
    this.ignoreCase = options.ignoreCase ?? false;
    if (style.literal) {
      this.nodes.push({ kind: 'text', text: source });
      return;
    }
    const padding = options.strictWhitespace ? '' : ' *';
    if (style.fullLine) this.nodes.push(...this.regex(`^${padding}`)[0]);
    for (let rest = source; rest !== '';) rest = rest.slice(this.parsePiece(rest));
    if (style.fullLine) this.nodes.push(...this.regex(`${padding}$`)[0]);
  }

  get hasVariables(): boolean {
    return this.substitutions.length > 0 || this.groupOfString.size > 0;
  }

  /** Finds the first match and gives the variables that it defines their values. */
  find(subject: Subject): Range | undefined {
    for (const substitution of this.substitutions) substitution.node.text = substitution.value();
    if (this.nodes.every((node) => node.kind === 'text')) {
      const text = this.fixedText();
      const start = subject.folded.indexOf(this.ignoreCase ? foldCase(text) : text);
      // As in LLVM, a pattern of nothing but empty variables matches nowhere.
      return start < 0 || text === '' ? undefined : { start, end: start + text.length };
    }
    const match = new Regex(this.nodes, this.capturedGroups, this.ignoreCase).search(subject);
    if (!match) return undefined;
    for (const { group, assign } of this.captures)
      assign(subject.text.slice(match.marks[2 * group], match.marks[2 * group + 1]));
    return match;
  }

  /** The text around the regular expressions, as of the last `find`. */
  fixedText(): string {
    return this.nodes.map((node) => (node.kind === 'text' ? node.text : '')).join('');
  }

  /** What each substitution stood for in the last `find`. */
  describeSubstitutions(): string[] {
    return this.substitutions.map(({ source, node }) => `with "${source}" equal to "${node.text}"`);
  }

  /** Returns how many characters the piece takes. */
  private parsePiece(rest: string): number {
    if (rest.startsWith('{{')) {
      const end = rest.indexOf('}}');
      if (end < 0) throw new CheckError("found start of regex string with no end '}}'");
      const source = rest.slice(2, end);
      const index = source.includes('|') ? this.nextGroup++ : 0;
      this.nodes.push({ kind: 'group', index, branches: this.regex(source) });
      return end + 2;
    }
    if (rest.startsWith('[[') && !rest.startsWith('[[[')) {
      const block = rest.slice(2, blockEnd(rest));
      if (block.startsWith('#')) this.parseNumeric(block.slice(1));
      else if (/^@LINE([+-]\d+)?$/.test(block)) this.parseNumeric(block.replace(/([+-])0+(?=\d)/, '$1'));
      else this.parseString(block);
      return block.length + 4;
    }
    const length = rest.slice(1).search(/\{\{|\[\[/) + 1 || rest.length;
    this.nodes.push({ kind: 'text', text: rest.slice(0, length) });
    return length;
  }

  private parseString(block: string): void {
    const name = VARIABLE_NAME.exec(block)?.[0];
    if (!name || name.startsWith('@') || (block !== name && block[name.length] !== ':')) {
      throw new CheckError(`invalid variable name in '[[${block}]]'`);
    }
    const { strings } = this.variables;
    if (block !== name) {
      this.variables.declareString(name);
      this.groupOfString.set(name, this.nextGroup);
      const source = block.slice(name.length + 1);
      return this.capture(
        () => (source === '' ? [[]] : this.regex(source)),
        (text) => strings.set(name, text),
      );
    }
    const group = this.groupOfString.get(name);
    if (group === undefined) this.nodes.push(this.substitute(name, () => strings.get(name) ?? undefinedVariable(name)));
    else if (group <= MAX_BACKREF) this.nodes.push({ kind: 'backref', group });
    else throw new CheckError(`can't back-reference more than ${MAX_BACKREF} variables`);
  }

  private parseNumeric(block: string): void {
    const { format, defines, evaluate } = parseNumericBlock(block, this.variables, this.line);
    const body = (): RegexNode[][] =>
      evaluate ? [[this.substitute(block, () => formatNumber(evaluate(), format))]] : this.regex(wildcardOf(format));
    if (defines) this.capture(body, (text) => (defines.value = readNumber(text, format)));
    else this.nodes.push(...body()[0]);
  }

  /** `body` is called once the group has its number, as groups inside it come later. */
  private capture(body: () => RegexNode[][], assign: (text: string) => void): void {
    const group = this.nextGroup++;
    this.capturedGroups.add(group);
    this.captures.push({ group, assign });
    this.nodes.push({ kind: 'group', index: group, branches: body() });
  }

  private substitute(source: string, value: () => string): RegexNode {
    const node = { kind: 'text' as const, text: '' };
    this.substitutions.push({ source, node, value });
    return node;
  }

  private regex(source: string): RegexNode[][] {
    const { branches, groups } = parseRegex(source, this.nextGroup, this.ignoreCase);
    this.nextGroup += groups;
    if (source.includes('\\'))
      for (const [, digit] of source.matchAll(/\\([1-9])/g)) this.capturedGroups.add(Number(digit));
    return branches;
  }
}

/** Finds the `]]` that closes a block, past the brackets of any regular expression in it. */
function blockEnd(text: string): number {
  let depth = 0;
  for (let at = 2; at < text.length; at++) {
    if (depth === 0 && text.startsWith(']]', at)) return at;
    if (text[at] === '\\') at++;
    else if (text[at] === '[') depth++;
    else if (text[at] === ']' && --depth < 0) throw new CheckError('missing closing "]" for regex variable');
  }
  throw new CheckError('invalid substitution block, no ]] found');
}
