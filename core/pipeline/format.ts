/** File formats that plugins add. */
import type { Func } from '../ir/function.ts';
import type { Module } from '../ir/module.ts';
import type { Source } from '../ir/source.ts';
import type { Step } from './pass.ts';
import type { Session } from './session.ts';

export interface ModuleWriter {
  /**
   * Offers each function in turn as soon as the passes are done with it. After the call its body may be freed, and is
   * read again if it is touched. The module can still change, which `module.globalEdits` and `fn.edits` show.
   */
  take?(fn: Func): void;
  /** The output, in pieces. */
  finish(): readonly Uint8Array[];
}

export interface Format {
  readonly name: string;
  /** With the dot. They choose the format of an output file; the first names files in `--out-dir`. */
  readonly extensions: readonly string[];
  readonly isText?: boolean;
  /** Whether the input is in this format, by its magic number. */
  matches?(bytes: Uint8Array): boolean;
  /** Throws a `UserError` for bad input. Options and services come from `session.get`. */
  read?(source: Source, session: Session): Module;
  /** Passes that run last, ahead of the writer. */
  readonly lowering?: readonly Step[];
  writer?(module: Module, session: Session): ModuleWriter;
}
