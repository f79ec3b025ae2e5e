/** After a pass threw or broke the IR: finds the pass by running the job again, and offers one command that fails alike. */
import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Module, type PassRun, printModule, textToBytes, UserError } from 'passmill';
import {
  cacheFolder,
  compile,
  CONFIG,
  createSession,
  type Host,
  type Job,
  LOAD_PLUGIN,
  Registry,
  takeFlag,
  writeOutput,
} from 'passmill/host';
import { Instrumentation } from 'passmill/low-level';
import { commandText } from './command-text.ts';
import { errorOf, gistOf } from './in-process.ts';

const SILENT = { out: (): void => undefined, err: (): void => undefined };

interface Replay {
  error?: Error;
  /** The run that failed, and how many began before it. */
  failed?: { run: PassRun; number: number };
  /** The module as it was ahead of the run that was asked for. */
  before?: string;
}

const checksOf = ({ request }: Job): string[] => (request.flags.has('disable-verify') ? [] : ['-verify-each']);

async function replay(job: Job, keptRun = -1): Promise<Replay> {
  const { recipe, request, source } = job;
  const { registry } = request.host;
  const flags = new Map(request.flags).set('verify-each', [String(checksOf(job).length > 0)]);
  flags.delete('report');
  const session = createSession(registry, flags, SILENT, recipe.provides);
  const found: Replay = {};
  const numbers = new WeakMap<PassRun, number>();
  let count = 0;
  session.get(Instrumentation).add({
    beforePass(run): void {
      if (count === keptRun) found.before = printModule(session.get(Module));
      numbers.set(run, count++);
    },
    passFailed(run, error): void {
      found.failed ??= { run, number: numbers.get(run) ?? -1 };
      if (error instanceof UserError) found.error ??= error;
    },
  });
  await compile(source, recipe, session, registry).catch(() => undefined);
  return found;
}

/** Names the file by its content, so that failing again adds none. */
async function save(host: Host, name: string, bytes: Uint8Array): Promise<string> {
  const folder = join(cacheFolder(host.env), 'failures');
  const path = join(folder, `${createHash('sha256').update(bytes).digest('hex').slice(0, 10)}-${name}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await writeOutput(host, path, [bytes]);
  return path;
}

/** The one pass on the IR that it was given. Undefined if that does not fail alike, as when it needs a service's state. */
async function passAlone(
  job: Job,
  { run, number }: NonNullable<Replay['failed']>,
  error: Error,
): Promise<string[] | undefined> {
  const { host, flags } = job.request;
  const { before } = await replay(job, number);
  if (before === undefined) return undefined;
  const own = new Registry();
  own.addOptions(run.pass.inject ?? []);
  const settings = [...flags].flatMap(([flag, values]) =>
    own.options.has(flag) ? values.map((value) => `-${flag}=${value}`) : [],
  );
  const args = [...settings, `-passes=${run.text}`, ...checksOf(job), '-disable-output'];
  const [expected] = (error instanceof UserError ? error.reason : error.message).split('\n');
  const bytes = textToBytes(before);
  if (!gistOf((await errorOf(args, bytes, host)) ?? '').endsWith(gistOf(expected))) return undefined;
  const plugins = [CONFIG, LOAD_PLUGIN].flatMap((option) =>
    takeFlag(option, host.args ?? []).values.flatMap((value) => [`--${option.flag}`, value]),
  );
  return [...plugins, ...args, await save(host, `before-${run.pass.name.replace(/[^\w-]/g, '_')}.ll`, bytes)];
}

/** The user's own command, on this input alone. */
async function wholeCommand(job: Job): Promise<string[]> {
  const { inputs, input, source, request } = job;
  const args = (request.host.args ?? []).filter((arg) => arg === input || !inputs.includes(arg));
  const checks = checksOf(job).filter((flag) => !args.includes(flag));
  if (input !== '-') return [...args, ...checks];
  const operands = args.filter((arg, at) => arg !== '-' || /^--?o$/.test(args[at - 1]));
  return [...operands, ...checks, await save(request.host, 'stdin', source.bytes)];
}

export async function investigate(first: Error, job: Job): Promise<{ error: Error; note: string }> {
  const { error = first, failed } = await replay(job);
  try {
    const args = (failed && (await passAlone(job, failed, error))) ?? (await wholeCommand(job));
    return { error, note: `To reproduce it:\n  ${commandText(args)}\n` };
  } catch (problem) {
    return { error, note: `The IR that reproduces it could not be saved: ${(problem as Error).message}\n` };
  }
}
