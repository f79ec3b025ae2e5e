/** Turns a command's output into check patterns: each function in full, and whatever else differs from the test's own IR. */

export interface CheckLine {
  suffix: '' | '-LABEL' | '-SAME' | '-NEXT' | '-NOT';
  pattern: string;
}

/** The checks of one function, or of the lines between two functions. */
export interface Segment {
  /** The function's name with its `@`, or `after @name`, or `start`. */
  key: string;
  checks: CheckLine[];
}

const NAME = String.raw`(?:[-\w$.]+|"[^"]*")`;
export const DEFINITION = new RegExp(String.raw`^\s*define\b.*?(@${NAME})\s*\(`);
const LABEL = new RegExp(`^(${NAME}):`);
const TYPE_DEFINITION = new RegExp(`^%(${NAME}) = type `, 'gm');
const LOCAL_OR_STRING = new RegExp(`%(${NAME})|"[^"]*"`, 'g');
const UNINTERESTING = /^(?:$|; ModuleID = |; Function Attrs:|source_filename = )/;

const squeeze = (line: string): string => line.trim().replace(/\s+/g, ' ');
const withoutComment = (line: string): string => /^(?:[^;"]|"[^"]*")*/.exec(line)?.[0].trimEnd() ?? line;

/** Keeps text from being read as a regex or a variable by FileCheck, or as a directive by either tool. */
function escape(text: string): string {
  return text
    .replace(/\[{2,}|\{{2,}/g, (run) => `{{${run.replace(/./g, '\\$&')}}}`)
    .replace(/(?<=RUN|DEFINE|REQUIRES|UNSUPPORTED|XFAIL):|(?<=END)\.$/g, '{{\\$&}}');
}

/** `folders` hold the test and its temporary files: they differ from machine to machine. */
export function segmentOutput(output: string, test: string, folders: readonly string[]): Segment[] {
  const given = new Set(test.split('\n').map((line) => squeeze(withoutComment(line))));
  const types = new Set(Array.from(output.matchAll(TYPE_DEFINITION), (found) => found[1]));
  const lines = output.split(/\r?\n/);
  const segments: Segment[] = [{ key: 'start', checks: [] }];
  let previous = -2;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    const name = DEFINITION.exec(line)?.[1];
    const end = name ? lines.indexOf('}', index) : -1;
    if (name && end >= 0) {
      // -print-after-all and its like print a function more than once.
      const repeats = segments.filter(({ key }) => key.replace(/ #\d+$/, '') === name).length;
      const key = repeats > 0 ? `${name} #${repeats}` : name;
      segments.push(
        { key, checks: functionChecks(lines.slice(index, end + 1), types) },
        { key: `after ${key}`, checks: [] },
      );
      index = end;
    } else if (!UNINTERESTING.test(squeeze(line)) && !given.has(squeeze(line))) {
      const pattern = folders.reduce((text, folder) => text.replaceAll(folder, '{{.*}}'), escape(line.trim()));
      segments[segments.length - 1].checks.push({
        suffix: previous === index - 1 ? '-NEXT' : '',
        // Writing the checks moves the lines that a diagnostic points at.
        pattern: pattern.replace(/^((?:\{\{\.\*\}\}|<stdin>)[^:]*):\d+:/, '$1:{{[0-9]+}}:'),
      });
      previous = index;
    }
  }
  if (/^; ModuleID = /m.test(output)) addDeletions(segments, test);
  return segments;
}

/** A function of the test that the output lacks must stay away from the place where it stood. */
function addDeletions(segments: readonly Segment[], test: string): void {
  const byKey = new Map(segments.map(({ key, checks }) => [key, checks]));
  let gap = segments[0].checks;
  for (const name of test.split('\n').flatMap((line) => DEFINITION.exec(line)?.[1] ?? [])) {
    const following = byKey.get(`after ${name}`);
    if (following) gap = following;
    // Globals are printed ahead of functions, and metadata behind them.
    else
      gap[gap === segments[0].checks ? 'push' : 'unshift']({
        suffix: '-NOT',
        pattern: `define {{.*}}${escape(name)}(`,
      });
  }
}

function functionChecks([header, ...body]: readonly string[], types: ReadonlySet<string>): CheckLine[] {
  const labels = new Set(body.map((line) => LABEL.exec(line)?.[1]));
  const variables = new Map<string, string>();
  const taken = new Set<string>();

  /** A block's variable leaves out the `%`, which its label lacks. */
  function variable(name: string): string {
    const known = variables.get(name);
    if (known) return `[[${known}]]`;
    const stem = name
      .replaceAll('"', '')
      .replace(/\W/g, '_')
      .toUpperCase()
      .replace(/^(?=\d|$)/, labels.has(name) ? 'BB' : 'TMP');
    let fresh = stem;
    for (let count = 1; taken.has(fresh); count++) fresh = `${stem}_${count}`;
    taken.add(fresh);
    variables.set(name, fresh);
    return `[[${fresh}:${labels.has(name) ? '' : '%'}.*]]`;
  }

  const generalize = (text: string): string =>
    escape(withoutComment(text)).replace(LOCAL_OR_STRING, (token, name?: string) =>
      name === undefined || types.has(name) ? token : (labels.has(name) ? '%' : '') + variable(name),
    );

  const signature = DEFINITION.exec(header)?.[0] ?? '';
  const checks: CheckLine[] = [
    { suffix: '-LABEL', pattern: escape(signature) },
    { suffix: '-SAME', pattern: generalize(header.slice(signature.length)) },
  ];
  let skipped = false;
  for (const line of body) {
    const label = LABEL.exec(line)?.[1];
    const pattern = label ? `${variable(label)}:` : generalize(line);
    if (pattern !== '') checks.push({ suffix: skipped ? '' : '-NEXT', pattern });
    skipped = pattern === '';
  }
  return checks;
}
