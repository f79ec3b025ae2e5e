/** What a command is, and all that it may ask of the outside world. */
import type { Job } from '../cli/driver.ts';
import type { Config } from '../pipeline/config.ts';
import type { Registry } from '../pipeline/registry.ts';

export interface OutputStream {
  write(data: string | Uint8Array): void;
  readonly isTerminal: boolean;
}

/** A command does all its input and output through this, so that many commands can run in one process. */
export interface Host {
  /** Relative paths start here, never at `process.cwd()`. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** All of standard input. */
  readStdin(): Uint8Array;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  /** The plugins at hand. `fork` it before adding more. */
  readonly registry: Registry;
  /** The running copies of what a plugin imports, such as `passmill`, by name. */
  readonly modules: Readonly<Record<string, () => Promise<unknown>>>;
  /** The project's config, whose plugins are in `registry`. */
  readonly config?: Config;
  /** The file that Node is running, if this command is the whole process. A thread can run it again. */
  readonly script?: string;
  /** All that follows `passmill` on the command line. */
  readonly args?: readonly string[];
  /** Looks into a pass that threw or broke the IR. Gives the error to report, and a note to follow it. */
  investigate?(error: Error, job: Job): Promise<{ error: Error; note: string }>;
}

/** `passmill NAME ARGS...` */
export interface Command {
  readonly name: string;
  readonly description: string;
  /** Returns the exit status. A thrown `UserError` is printed, and gives status 1. */
  run(args: readonly string[], host: Host): Promise<number>;
}
