import { Block } from '../ir/block.ts';
import { Func } from '../ir/function.ts';
import { GlobalValue } from '../ir/globals.ts';
import { Instruction } from '../ir/instruction.ts';
import { LocalValue } from '../ir/local-value.ts';
import { formatMessage, type SourceLocation, UserError } from '../ir/source.ts';
import type { Value } from '../ir/value.ts';
import { service, token } from './tokens.ts';

export type Severity = 'error' | 'warning' | 'remark';

export interface Diagnostic {
  readonly severity: Severity;
  readonly message: string;
  /** The pass that was running. */
  readonly pass?: string;
  /** The function that it is about, or that holds the instruction. */
  readonly func?: Func;
  /** The place in the IR file. */
  readonly location?: SourceLocation;
  /** The place in the original program, from debug info. */
  readonly origin?: SourceLocation;
}

type Places = Pick<Diagnostic, 'func' | 'location' | 'origin'>;

/** Where a value stands. An instruction that a pass made stands where its function does. */
function placesOf(value: Value | undefined): Places {
  const func = value instanceof LocalValue ? value.func : value instanceof Func ? value : undefined;
  const instruction = value instanceof Block ? value.first : value instanceof Instruction ? value : undefined;
  const global = func ?? (value instanceof GlobalValue ? value : undefined);
  const offset = [instruction, global].find((place) => place && place.sourceOffset >= 0)?.sourceOffset;
  const source = global?.parent?.source;
  const file = global?.parent?.id;
  const debug = instruction ? instruction.debugLoc : global?.getMetadata('dbg');
  const original = (debug?.node('file') ?? debug?.node('scope')?.node('file'))?.string('filename');
  const line = debug?.number('line');
  return {
    func,
    // Finding the line takes time, and most remarks are never shown.
    get location(): SourceLocation | undefined {
      if (source && offset !== undefined) return source.locate(offset);
      return file === undefined ? undefined : { file, line: 0, column: 0 };
    },
    origin: original && line ? { file: original, line, column: debug?.number('column') ?? 1 } : undefined,
  };
}

/** An error about a value, for code that cannot go on. Throw it; the user sees its location and no stack trace. */
export function errorAt(value: Value | undefined, message: string): UserError {
  const { location, origin } = placesOf(value);
  return new UserError(message, location?.line ? location : (origin ?? location));
}

export function formatDiagnostic({ severity, message, location, origin }: Diagnostic): string {
  if (!location?.line || !origin) return formatMessage(severity, message, origin ?? location);
  return `${formatMessage(severity, message, location)}\n${formatMessage('note', 'it comes from here', origin)}`;
}

/** Collects what passes have to say. After a pass that reports an error, the run fails and nothing is written. */
@service({ name: 'diagnostics' })
export class Diagnostics {
  readonly all: Diagnostic[] = [];
  /** The pass manager keeps this up to date. */
  currentPass: string | undefined = undefined;
  errorCount = 0;

  error(message: string, at?: Value): void {
    this.errorCount++;
    this.report('error', message, at);
  }

  warning(message: string, at?: Value): void {
    this.report('warning', message, at);
  }

  /** Tells what a pass did. Shown with `-pass-remarks`. */
  remark(message: string, at?: Value): void {
    this.report('remark', message, at);
  }

  private report(severity: Severity, message: string, at: Value | undefined): void {
    this.all.push(Object.assign(placesOf(at), { severity, message, pass: this.currentPass }));
  }
}

/** Counters that `-stats` prints. */
@service({ name: 'statistics', inject: [Diagnostics] })
export class Statistics {
  /** By pass, then by what is counted. */
  readonly counts = new Map<string, Map<string, number>>();

  constructor(private readonly diagnostics: Diagnostics) {}

  count(what: string, amount = 1): void {
    const pass = this.diagnostics.currentPass ?? '';
    const counts = this.counts.get(pass) ?? new Map<string, number>();
    this.counts.set(pass, counts.set(what, (counts.get(what) ?? 0) + amount));
  }
}

/** Where a pass prints. Each call writes the text as it is, so end lines with a newline. */
export interface Console {
  out(text: string): void;
  err(text: string): void;
}
export const Console = token<Console>('console');
