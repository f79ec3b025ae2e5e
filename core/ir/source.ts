/** The bytes that a module was read from, and errors that point into them. */
import { textToBytes } from './strings.ts';

export interface SourceLocation {
  readonly file: string;
  /** Both count from 1. The line is 0 where the input has no lines. */
  readonly line: number;
  readonly column: number;
  /** The text of the line, or of the part of it around the column. */
  readonly excerpt?: { readonly text: string; readonly caret: number };
}

const NEWLINE = 10;
const EXCERPT_RADIUS = 160;

export class Source {
  readonly bytes: Uint8Array;
  private lineStarts: number[] | undefined;

  constructor(
    readonly name: string,
    content: Uint8Array | string,
  ) {
    this.bytes = typeof content === 'string' ? textToBytes(content) : content;
  }

  locate(offset: number): SourceLocation {
    const starts = (this.lineStarts ??= this.findLineStarts());
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    const decode = (from: number, to: number): string => new TextDecoder().decode(this.bytes.subarray(from, to));
    const before = decode(Math.max(starts[low], offset - EXCERPT_RADIUS), offset);
    const after = decode(offset, Math.min(starts[low + 1] ?? Infinity, offset + EXCERPT_RADIUS)).trimEnd();
    const text = (before + after).replace(/[\0-\x08\n-\x1f\x7f]/g, '?');
    const column = offset - starts[low] > EXCERPT_RADIUS ? offset - starts[low] + 1 : before.length + 1;
    return { file: this.name, line: low + 1, column, excerpt: { text, caret: before.length } };
  }

  private findLineStarts(): number[] {
    const starts = [0];
    for (let at = this.bytes.indexOf(NEWLINE); at >= 0; at = this.bytes.indexOf(NEWLINE, at + 1)) starts.push(at + 1);
    return starts;
  }
}

/** `file:line:col: severity: message`, then the line and a caret. */
export function formatMessage(severity: string, message: string, location?: SourceLocation): string {
  if (!location) return `${severity}: ${message}`;
  const { file, line, column, excerpt } = location;
  const heading = `${line ? `${file}:${line}:${column}` : file}: ${severity}: ${message}`;
  return excerpt
    ? `${heading}\n${excerpt.text}\n${excerpt.text.slice(0, excerpt.caret).replace(/[^\t]/g, ' ')}^`
    : heading;
}

/** A fault in what the user gave: an input, a flag, a plugin. It is reported without a stack trace. */
export class UserError extends Error {
  constructor(
    readonly reason: string,
    readonly location?: SourceLocation,
  ) {
    super(location ? formatMessage('error', reason, location) : reason);
    this.name = 'UserError';
  }
}

/** Attaches IR to an error, out of sight of loggers and test runners, which would otherwise walk the whole module. */
export function withHidden<E extends Error, Key extends string, T>(error: E, key: Key, value: T): E & Record<Key, T> {
  return Object.defineProperty(error, key, { value, enumerable: false }) as E & Record<Key, T>;
}
