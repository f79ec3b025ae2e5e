/** Runs a test's command lines. The commands of a pipeline run one after another, with the pipe held in memory. */
import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { ScriptError } from './errors.ts';
import { assign, type Programs, runProgram, type Sink, type Surroundings } from './programs.ts';
import type { Pipeline, Redirect, SimpleCommand, Word } from './shell-syntax.ts';

/** Collects what is written to it. */
export class Pipe {
  private readonly chunks: Uint8Array[] = [];
  readonly write: Sink = (data) => void this.chunks.push(Buffer.from(data));

  get bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}

const NOTHING = new Uint8Array();
const PATH_SUBSTITUTION = /%%|%basename_t|%\{s:basename\}|%\/?[sSpt]/g;

export class Shell {
  /** The commands that ran, and all output that no pipe or file took. */
  readonly log = new Pipe();
  private readonly paths: Record<string, string>;
  private cwd: string;

  /** Commands start in `scratch`, which also holds `%t`. */
  constructor(
    test: string,
    scratch: string,
    private env: Surroundings['env'],
    private readonly programs: Programs,
  ) {
    this.cwd = scratch;
    this.paths = {
      '%%': '%',
      '%s': test,
      '%S': dirname(test),
      '%p': dirname(test),
      '%t': join(scratch, `${basename(test)}.tmp`),
      '%basename_t': basename(test),
      '%{s:basename}': basename(test),
    };
  }

  /** Returns the line's exit status. A pipeline fails when any of its commands does. */
  async run(pipelines: readonly Pipeline[]): Promise<number> {
    let status = 0;
    for (const { after, commands } of pipelines) {
      if (after !== ';' && (status === 0) !== (after === '&&')) continue;
      status = 0;
      let stdin: Uint8Array = NOTHING;
      for (const command of commands) {
        const pipe = command === commands.at(-1) ? undefined : new Pipe();
        status = (await this.runCommand(command, stdin, (pipe ?? this.log).write)) || status;
        stdin = pipe?.bytes ?? NOTHING;
      }
    }
    return status;
  }

  private async runCommand({ words, redirects }: SimpleCommand, stdin: Uint8Array, stdout: Sink): Promise<number> {
    const args = words.flatMap((word) => this.expand(word));
    const shown = redirects.map(({ operator, target }) => ` ${operator}${this.fill(target.text)}`).join('');
    this.log.write(`$ ${args.map((arg) => (/^[^\s|&;<>"'*?]+$/.test(arg) ? arg : `'${arg}'`)).join(' ')}${shown}\n`);
    const surroundings: Surroundings = {
      cwd: this.cwd,
      env: this.env,
      readStdin: () => stdin,
      stdout,
      stderr: this.log.write,
    };
    const opened: number[] = [];
    try {
      const status = redirects.every((redirect) => this.redirect(redirect, surroundings, opened))
        ? (this.changeState(args) ?? (await runProgram(args, surroundings, this.programs)))
        : 1;
      if (status !== 0) this.log.write(`# exit status ${status}\n`);
      return status;
    } finally {
      for (const descriptor of opened) closeSync(descriptor);
    }
  }

  /** `cd` and `export` last to the end of the test. */
  private changeState([name, ...args]: string[]): number | undefined {
    if (name === 'export') {
      this.env = { ...this.env };
      if (!args.every((word) => assign(this.env, word))) throw new ScriptError("expected 'export NAME=value'");
      return 0;
    }
    if (name !== 'cd') return undefined;
    if (args.length !== 1) throw new ScriptError("'cd' needs one folder");
    const folder = resolve(this.cwd, args[0]);
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new ScriptError(`cd: no folder ${folder}`);
    this.cwd = folder;
    return 0;
  }

  /** Tells whether the file could be opened. */
  private redirect({ operator, target }: Redirect, surroundings: Surroundings, opened: number[]): boolean {
    const stream = operator.startsWith('2') ? 'stderr' : 'stdout';
    if (/^[03-9]/.test(operator)) throw new ScriptError(`unsupported redirect '${operator}'`);
    if (operator.endsWith('&') && /^[12]$/.test(target.text)) {
      surroundings[stream] = surroundings[target.text === '1' ? 'stdout' : 'stderr'];
      return true;
    }
    const path = resolve(this.cwd, this.expand(target)[0]);
    try {
      if (operator === '<') {
        const content = readFileSync(path);
        surroundings.readStdin = () => content;
        return true;
      }
      const descriptor = openSync(path, operator.endsWith('>>') ? 'a' : 'w');
      opened.push(descriptor);
      surroundings[stream] = (data) => writeFileSync(descriptor, data);
      if (operator.includes('&')) surroundings.stdout = surroundings.stderr = surroundings[stream];
      return true;
    } catch (error) {
      this.log.write(`${(error as Error).message}\n`);
      return false;
    }
  }

  private expand({ text, isGlob }: Word): string[] {
    const options = { cwd: this.cwd, absolute: true, onlyFiles: false, expandDirectories: false };
    const matches = isGlob ? globSync(this.fill(text, escapePath), options).sort() : [];
    return matches.length > 0 ? matches : [this.fill(text)];
  }

  private fill(text: string, escape = (path: string): string => path): string {
    return text.replace(PATH_SUBSTITUTION, (name) => escape(this.paths[name.replace('/', '')]));
  }
}
