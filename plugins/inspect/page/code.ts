/** Lines of IR with colours, and the difference between two versions. */
import { diffArrays } from 'diff';
import { html } from './dom.ts';

const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;
const LABEL = new RegExp(`^${NAME}(?=:)`);
const TOKEN = new RegExp(
  [
    String.raw`(?<value>[%@]${NAME}|^${NAME}(?=:))`,
    String.raw`(?<text>"[^"]*")`,
    String.raw`(?<note>;.*|[!#][-\w$.]+)`,
    String.raw`(?<opcode>(?<=^  | = )[a-z_]+|^de(?:fine|clare))`,
    String.raw`(?<type>\b(?:i\d+|ptr|void|half|float|double|label)\b)`,
  ].join('|'),
  'g',
);

/** The block that the line starts, as it is named where it is used. */
export function labelOf(line: string): string | undefined {
  const label = LABEL.exec(line);
  return label ? `%${label[0]}` : undefined;
}

const valueName = (token: string): string => (/^[%@]/.test(token) ? token : `%${token}`);

export const mentions = (line: string, name: string): boolean =>
  line.includes(name.slice(1)) &&
  [...line.matchAll(TOKEN)].some(({ groups }) => groups!.value && valueName(groups!.value) === name);

/** The blocks that a line names as targets. */
export function targetsOf(line: string): string[] {
  const tokens = line.includes('label ') ? [...line.matchAll(TOKEN)].map(([token]) => token) : [];
  return tokens.filter((_, at) => tokens[at - 1] === 'label');
}

/** Each value has its name in `data-value`. */
export function highlighted(line: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const { 0: token, index, groups } of line.matchAll(TOKEN)) {
    const kind = Object.keys(groups!).find((group) => groups![group])!;
    parts.push(
      line.slice(end, index),
      html('span', { class: kind, 'data-value': kind === 'value' && valueName(token) }, token),
    );
    end = index + token.length;
  }
  return [...parts, line.slice(end)];
}

export interface Row {
  readonly kind: 'same' | 'added' | 'removed';
  readonly line: number;
}

/** Past this many changed lines, all that differs between two versions is shown as replaced. */
const MOST_CHANGES = 2000;

export function rowsBetween(before: readonly number[], after: readonly number[]): Row[] {
  // Most changed lines are in one version only. Without them, the search for the shortest edit has little to do.
  const [inBefore, inAfter] = [new Set(before), new Set(after)];
  const shared = [before.filter((line) => inAfter.has(line)), after.filter((line) => inBefore.has(line))] as const;
  const changes = diffArrays(...shared, { maxEditLength: MOST_CHANGES }) ?? [];
  const rows: Row[] = [];
  let [old, now] = [0, 0];
  const skipTo = (line: number | undefined): void => {
    while (old < before.length && before[old] !== line) rows.push({ kind: 'removed', line: before[old++] });
    while (now < after.length && after[now] !== line) rows.push({ kind: 'added', line: after[now++] });
  };
  for (const line of changes.flatMap(({ added, removed, value }) => (added || removed ? [] : value))) {
    skipTo(line);
    rows.push({ kind: 'same', line });
    [old, now] = [old + 1, now + 1];
  }
  skipTo(undefined);
  return rows;
}

const CONTEXT = 4;
/** How many rows are drawn at a time. */
const PAGE = 600;

/** The rows, with those that `isWanted` does not pick folded away unless they are near one that it does. */
export function listing(rows: readonly Row[], lines: readonly string[], isWanted: (row: Row) => boolean): Node[] {
  const wanted = rows.map(isWanted);
  const isShown = wanted.map((_, at) => wanted.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true));
  const draw = (from: number, to: number, folds: boolean): Node[] => {
    const drawn: Node[] = [];
    for (let at = from; at < to;) {
      const start = at;
      const isFull = drawn.length >= PAGE;
      while (at < to && (isFull || (folds && !isShown[at]))) at++;
      const end = at;
      if (end - start > 1) {
        const unfold = (): void => button.replaceWith(...draw(start, end, folds && isFull));
        const button = html('button', { class: 'fold', click: unfold }, `${end - start} more lines`);
        drawn.push(button);
      } else {
        drawn.push(html('div', { class: `row ${rows[start].kind}` }, highlighted(lines[rows[start].line])));
        at = start + 1;
      }
    }
    return drawn;
  };
  return draw(0, rows.length, true);
}
