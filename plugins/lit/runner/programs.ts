/** Runs one command: in this process when it is passmill's own or a shell word such as `not`, else as a child. */
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { ScriptError } from './errors.ts';

export type Sink = (data: Uint8Array | string) => void;

/** What a command sees of the world. */
export interface Surroundings {
  cwd: string;
  env: Record<string, string | undefined>;
  readStdin(): Uint8Array;
  stdout: Sink;
  stderr: Sink;
}

/** Returns the exit status. As in a shell, 128 + N stands for signal N. */
export type Tool = (args: string[], surroundings: Surroundings) => Promise<number>;

export interface Programs {
  /** The in-process tool of this name, if there is one. */
  find(name: string): Tool | undefined;
  /** When to kill a child, as a `Date.now()`. */
  deadline: number;
  /** Children get this process's own standard input, which may be a terminal or never end. */
  inheritsStdin?: boolean;
}

export class TimeLimitError extends Error {}

const SIGNALLED = 128;

type Prefix = (args: string[], surroundings: Surroundings, programs: Programs) => Promise<number>;

const BUILT_IN = new Map<string, Prefix>([
  [':', async () => 0],
  ['not', not],
  ['env', env],
  ['count', count],
]);

export function runProgram([name, ...args]: string[], surroundings: Surroundings, programs: Programs): Promise<number> {
  const run = BUILT_IN.get(name) ?? programs.find(name);
  return run ? run(args, surroundings, programs) : spawn(name, args, surroundings, programs);
}

/** Succeeds when the command fails. A crash is no ordinary failure: only `--crash` expects it. */
async function not(args: string[], surroundings: Surroundings, programs: Programs): Promise<number> {
  const expectsCrash = args[0] === '--crash';
  const command = args.slice(Number(expectsCrash));
  if (command.length === 0) throw new ScriptError("'not' needs a command");
  const status = await runProgram(command, surroundings, programs);
  const crashed = status > SIGNALLED && status < SIGNALLED + 32;
  return status !== 0 && crashed === expectsCrash ? 0 : 1;
}

async function env(args: string[], surroundings: Surroundings, programs: Programs): Promise<number> {
  const variables = { ...surroundings.env };
  let next = 0;
  for (; next < args.length; next++) {
    if (args[next] === '-u') delete variables[args[++next]];
    else if (!assign(variables, args[next])) break;
  }
  const changed = { ...surroundings, env: variables };
  const command = args.slice(next);
  if (command.length === 0 || command[0].startsWith('-')) return spawn('env', command, changed, programs);
  return runProgram(command, changed, programs);
}

/** Applies `NAME=value`, and tells whether the word had that form. */
export function assign(variables: Surroundings['env'], word: string): boolean {
  const found = /^(\w+)=(.*)$/s.exec(word);
  if (found) variables[found[1]] = found[2];
  return found !== null;
}

async function count(args: string[], { readStdin, stderr }: Surroundings): Promise<number> {
  if (args.length !== 1 || !/^\d+$/.test(args[0])) throw new ScriptError("'count' needs the number of lines to expect");
  const lines = readStdin().filter((byte) => byte === 10).length;
  if (lines === Number(args[0])) return 0;
  stderr(`Expected ${args[0]} lines, got ${lines}.\n`);
  return 1;
}

/** Output goes through files, since only one shared descriptor keeps the order of `2>&1`. */
async function spawn(name: string, args: string[], surroundings: Surroundings, programs: Programs): Promise<number> {
  const { cwd, env, readStdin, stdout, stderr } = surroundings;
  const { deadline, inheritsStdin } = programs;
  const folder = mkdtempSync(join(tmpdir(), 'passmill-output-'));
  const outputs = [...new Set([stdout, stderr])].map((sink, index) => {
    const path = join(folder, String(index));
    return { sink, path, descriptor: openSync(path, 'a') };
  });
  try {
    const { status, signal, error } = spawnSync(name, args, {
      cwd,
      env,
      input: inheritsStdin ? undefined : readStdin(),
      stdio: [inheritsStdin ? 'inherit' : 'pipe', outputs[0].descriptor, outputs[outputs.length - 1].descriptor],
      timeout: deadline === Infinity ? undefined : Math.max(1, Math.ceil(deadline - Date.now())),
      killSignal: 'SIGKILL',
    });
    for (const { sink, path } of outputs) sink(readFileSync(path));
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ETIMEDOUT') throw new TimeLimitError();
    if (error && code !== 'EPIPE')
      throw new ScriptError(code === 'ENOENT' ? `${name}: command not found` : error.message);
    return status ?? SIGNALLED + constants.signals[signal ?? 'SIGKILL'];
  } finally {
    for (const { descriptor } of outputs) closeSync(descriptor);
    rmSync(folder, { recursive: true });
  }
}
