/** Reads the checks out of a check file. */
import { CheckError } from './errors.ts';
import { parseNumericBlock } from './numeric.ts';
import type { FileCheckOptions } from './options.ts';
import { Pattern } from './pattern.ts';
import { VARIABLE_NAME, type Variables } from './variables.ts';

export type CheckKind = 'PLAIN' | 'NEXT' | 'SAME' | 'NOT' | 'DAG' | 'LABEL' | 'EMPTY';

export interface Check {
  kind: CheckKind;
  /** As written, such as `CHECK-COUNT-2`. */
  name: string;
  pattern: Pattern;
  count: number;
  source: string;
  /** Where its pattern is in the check file. `--implicit-check-not` has no place. */
  offset?: number;
}

/** A check that matches in order, and the DAG and NOT checks before it. The last step is the end of the input. */
export interface Step {
  check?: Check;
  unordered: Check[];
}

/** A `CheckError` at a place in the check file. */
export class DirectiveError extends CheckError {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

const MAX_COUNT = 2 ** 31 - 1;
const SUFFIX = /(?:([-_])(NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-(\d+)))?(\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\})?:/y;
const BAD_COUNT = /[-_]COUNT-(?!\d+\{)/y;
const BAD_NOT = /[-_](?:(?:DAG|NEXT|SAME|EMPTY)-NOT|NOT-(?:DAG|NEXT|SAME|EMPTY)):/y;
const REST_OF_LINE = /[^\n\r]*/y;

function matchAt(regex: RegExp, text: string, at: number): RegExpExecArray | null {
  regex.lastIndex = at;
  return regex.exec(text);
}

export function readChecks(text: string, variables: Variables, options: FileCheckOptions): Step[] {
  const prefixes = options.checkPrefixes ?? ['CHECK'];
  const comments = options.commentPrefixes ?? ['COM', 'RUN'];
  const anyPrefix = prefixRegex([...prefixes, ...comments]);
  for (const definition of options.defines ?? []) define(definition, variables);
  const implicit = (options.implicitCheckNot ?? []).map((source) =>
    makeCheck({ kind: 'NOT', name: 'IMPLICIT-CHECK-NOT', count: 1, source }, false, undefined, variables, options),
  );

  const steps: Step[] = [];
  const unused = new Set(prefixes);
  let unordered = [...implicit];
  let line = 1;
  let nextNewline = text.indexOf('\n');
  for (let found = anyPrefix.exec(text); found; found = anyPrefix.exec(text)) {
    const [prefix] = found;
    const after = anyPrefix.lastIndex;
    if (comments.includes(prefix)) {
      if (text[after] === ':') anyPrefix.lastIndex += matchAt(REST_OF_LINE, text, after)?.[0].length ?? 0;
      continue;
    }
    for (; nextNewline >= 0 && nextNewline < after; line++) nextNewline = text.indexOf('\n', nextNewline + 1);
    let offset = found.index;
    try {
      const suffix = readSuffix(text, after, prefix);
      if (!suffix) continue;
      let source = matchAt(REST_OF_LINE, text, after + suffix.length)?.[0] ?? '';
      anyPrefix.lastIndex += suffix.length + source.length;
      if (!(options.strictWhitespace && options.matchFullLines)) source = source.replace(/^[ \t]+/, '');
      offset = anyPrefix.lastIndex - source.length;
      const { kind, name, count, literal } = suffix;
      const check = makeCheck({ kind, name, count, source, offset }, literal, line, variables, options);
      unused.delete(prefix);
      if (kind === 'DAG' || kind === 'NOT') {
        unordered.push(check);
        continue;
      }
      if (steps.length === 0 && kind !== 'PLAIN' && kind !== 'LABEL') {
        throw new CheckError(`found '${name}' without previous '${prefix}:' line`);
      }
      steps.push({ check, unordered });
      unordered = [...implicit];
    } catch (error) {
      throw error instanceof CheckError ? new DirectiveError(error.message, offset) : error;
    }
  }

  const onlyImplicit = implicit.length > 0 && !options.checkPrefixes;
  if (unused.size > 0 && (unused.size === prefixes.length || !options.allowUnusedPrefixes) && !onlyImplicit) {
    const names = [...unused].map((prefix) => `'${prefix}:'`).join(', ');
    throw new CheckError(`no check strings found with prefix${unused.size > 1 ? 'es' : ''} ${names}`);
  }
  return unordered.length > 0 ? [...steps, { unordered }] : steps;
}

function prefixRegex(prefixes: readonly string[]): RegExp {
  for (const [index, prefix] of prefixes.entries()) {
    if (!/^[\w-]+$/.test(prefix)) {
      throw new CheckError(`a prefix may contain only letters, digits, hyphens and underscores: '${prefix}'`);
    }
    if (prefixes.indexOf(prefix) !== index) {
      throw new CheckError(`a prefix must be unique among check and comment prefixes: '${prefix}'`);
    }
  }
  const longestFirst = prefixes.toSorted((a, b) => b.length - a.length);
  return new RegExp(`(?<![\\w-])(?:${longestFirst.join('|')})`, 'g');
}

interface Suffix extends Pick<Check, 'kind' | 'name' | 'count'> {
  literal: boolean;
  length: number;
}

/** Reads what follows a prefix, up to the colon. Nothing is returned when the prefix is only a word of prose. */
function readSuffix(text: string, at: number, prefix: string): Suffix | undefined {
  const found = matchAt(SUFFIX, text, at);
  if (!found) {
    if (matchAt(BAD_NOT, text, at)) throw new CheckError(`unsupported -NOT combo on prefix '${prefix}'`);
    if (matchAt(BAD_COUNT, text, at))
      throw new CheckError(`invalid count in -COUNT specification on prefix '${prefix}'`);
    return undefined;
  }
  const [whole, separator = '', word = '', digits, literal] = found;
  const name = prefix + separator + word;
  if (separator === '_') throw new CheckError(`misspelled directive '${name}:'`);
  const count = Number(digits ?? 1);
  if (count < 1 || count > MAX_COUNT)
    throw new CheckError(`invalid count in -COUNT specification on prefix '${prefix}'`);
  const kind = word === '' || digits ? 'PLAIN' : (word as CheckKind);
  return { kind, name, count, literal: literal !== undefined, length: whole.length };
}

function makeCheck(
  check: Omit<Check, 'pattern'>,
  literal: boolean,
  line: number | undefined,
  variables: Variables,
  options: FileCheckOptions,
): Check {
  const { kind, name, count, offset } = check;
  const source =
    options.strictWhitespace && options.matchFullLines ? check.source : check.source.replace(/[ \t]+$/, '');
  if ((source === '') !== (kind === 'EMPTY')) {
    throw new CheckError(`found ${source === '' ? 'empty' : 'non-empty'} check string with '${name}:'`);
  }
  const pattern =
    kind === 'EMPTY'
      ? new Pattern('\n{{$}}', { literal: false, fullLine: false }, line, variables, options)
      : new Pattern(
          source,
          { literal, fullLine: kind !== 'NOT' && !!options.matchFullLines },
          line,
          variables,
          options,
        );
  if (kind === 'LABEL' && pattern.hasVariables)
    throw new CheckError(`found '${name}:' with variable definition or use`);
  return { kind, name, pattern, count, source, offset };
}

function define(definition: string, variables: Variables): void {
  const equals = definition.indexOf('=');
  if (equals < 0) throw new CheckError(`missing equal sign in command-line definition '-D${definition}'`);
  const [name, value] = [definition.slice(0, equals), definition.slice(equals + 1)];
  if (name.startsWith('#')) {
    const { defines, evaluate } = parseNumericBlock(`${name.slice(1)}:${value}`, variables, undefined);
    if (!defines || !evaluate) throw new CheckError(`missing value in command-line definition '-D${definition}'`);
    defines.value = evaluate();
    return;
  }
  if (VARIABLE_NAME.exec(name)?.[0] !== name || name.startsWith('@')) {
    throw new CheckError(`invalid name in command-line definition '-D${definition}'`);
  }
  variables.declareString(name);
  if (!variables.strings.has(name)) variables.strings.set(name, value);
}
