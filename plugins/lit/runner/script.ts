/** Reads a test's RUN, DEFINE, REQUIRES, UNSUPPORTED and XFAIL lines, and expands what they say for a set of features. */
import { holds } from './condition.ts';
import { onLine, ScriptError } from './errors.ts';

export interface Directive {
  keyword: string;
  text: string;
  line: number;
}

export interface RunLine {
  /** Paths such as `%s`, and `%%`, are still in it: they are filled in word by word, so that any file name is safe. */
  command: string;
  line: number;
}

const DIRECTIVE = /(RUN|REDEFINE|DEFINE|REQUIRES|UNSUPPORTED|XFAIL):(.*)|END\.\s*$/;
const MAX_COMMAND_LENGTH = 1 << 20;

export function readDirectives(source: string): Directive[] {
  const directives: Directive[] = [];
  let open: Directive | undefined;
  for (const [index, content] of source.split('\n').entries()) {
    const found = DIRECTIVE.exec(content);
    if (!found) continue;
    const [, keyword, written] = found;
    if (!keyword) break;
    const line = index + 1;
    const text = written
      .replace(/%\(line(?: *([+-]) *(\d+))?\)/g, (_, sign = '+', offset = '0') => `${line + Number(sign + offset)}`)
      .trimEnd();
    if (open && open.keyword !== keyword) break;
    const directive = open ?? { keyword, text: '', line };
    if (!open) directives.push(directive);
    directive.text = keyword === 'RUN' ? directive.text + text : `${directive.text.trim()} ${text.trim()}`;
    open = text.endsWith('\\') ? directive : undefined;
    if (open) open.text = open.text.slice(0, -1);
  }
  if (open)
    onLine(open.line, () => fail(`this ${open.keyword} line ends in '\\', but no ${open.keyword} line continues it`));
  return directives;
}

function fail(message: string): never {
  throw new ScriptError(message);
}

/** The comma-separated conditions under a keyword that are `wanted` (true or false) for these features. */
export function conditionsThatAre(
  wanted: boolean,
  keyword: string,
  directives: readonly Directive[],
  features: readonly string[],
): string[] {
  return directives
    .filter((directive) => directive.keyword === keyword)
    .flatMap(({ text, line }) =>
      text
        .split(',')
        .map((condition) => condition.trim())
        .filter((condition) => condition !== '')
        .filter(
          (condition) =>
            wanted === ((condition === '*' && keyword === 'XFAIL') || onLine(line, () => holds(condition, features))),
        ),
    );
}

export function expandRunLines(
  directives: readonly Directive[],
  features: readonly string[],
  configured: Readonly<Record<string, string>>,
): RunLine[] {
  // A later definition is expanded first, so that it can use earlier ones.
  const substitutions = Object.entries(configured);
  const runs: RunLine[] = [];
  for (const { keyword, text, line } of directives) {
    onLine(line, () => {
      if (keyword.endsWith('DEFINE')) define(keyword, text, substitutions);
      if (keyword !== 'RUN') return;
      let command = chooseBranches(text, features);
      for (const [name, value] of substitutions) {
        command = command
          .split('%%')
          .map((part) => part.split(name).join(value))
          .join('%%');
        if (command.length > MAX_COMMAND_LENGTH) fail('substitutions make this command too long');
      }
      runs.push({ command: command.trim(), line });
    });
  }
  return runs;
}

function define(keyword: string, text: string, substitutions: [name: string, value: string][]): void {
  const [, name, value] =
    /^\s*(%\{[_a-zA-Z][-:\w]*\})\s*=\s*(.*)$/.exec(text) ?? fail(`expected '${keyword}: %{name} = value'`);
  const existing = substitutions.find(([known]) => known === name);
  if (keyword === 'DEFINE' && existing) fail(`${name} is already defined: use REDEFINE`);
  if (keyword === 'REDEFINE' && !existing) fail(`${name} is not defined yet: use DEFINE`);
  if (existing) existing[1] = value;
  else substitutions.unshift([name, value]);
}

/** Resolves `%if condition %{ text %} %else %{ text %}`, which may nest. */
function chooseBranches(command: string, features: readonly string[]): string {
  const open: boolean[] = [];
  let result = '';
  for (const [token, condition, otherwise] of command.matchAll(
    /%%|%if (?:(.*?)%\{)?|%\}(\s*%else\s*(?:%\{)?)?|%|[^%]+/g,
  )) {
    if (token.startsWith('%if ')) {
      open.push(holds(condition ?? fail("'%{' is missing after %if"), features));
    } else if (token.startsWith('%}') && open.length > 0) {
      const taken = open.pop();
      if (otherwise) open.push(otherwise.endsWith('%{') ? !taken : fail("'%{' is missing after %else"));
    } else if (!open.includes(false)) {
      result += token;
    }
  }
  return open.length === 0 ? result : fail("'%}' is missing after %if");
}
