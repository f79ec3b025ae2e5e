/** Asks the user's shell command about each input, which it finds in a temporary file. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from 'passmill';
import { fileError, type Host } from 'passmill/host';
import { quote } from 'shell-quote';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Checks that the command accepts `start`, then runs `action`. The file is removed afterwards, also on Ctrl-C. */
export async function withShellTest<T>(
  command: string,
  start: string,
  { cwd, env, stderr }: Host,
  action: (test: (text: string) => Promise<boolean>) => Promise<T>,
): Promise<T> {
  let folder: string | undefined;
  let child: ChildProcess | undefined;
  const cleanUp = (): void => {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (folder) rmSync(folder, { recursive: true, force: true });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    child?.kill(signal);
    cleanUp();
    process.kill(process.pid, signal);
  };
  const store = (text: string): string => {
    try {
      const path = join((folder ??= mkdtempSync(join(env.TMPDIR ?? tmpdir(), 'passmill-reduce-'))), 'input.ll');
      writeFileSync(path, text);
      return path;
    } catch (error) {
      throw fileError('write a temporary file', error);
    }
  };
  const statusOn = async (text: string, heard?: Buffer[]): Promise<unknown> => {
    child = spawn(`${command} ${quote([store(text)])}`, {
      shell: true,
      cwd,
      env,
      stdio: ['ignore', 'ignore', heard ? 'pipe' : 'ignore'],
    });
    child.stderr?.on('data', (chunk: Buffer) => heard!.push(chunk));
    const [status, signal] = await once(child, 'close');
    return status ?? signal;
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const heard: Buffer[] = [];
    const status = await statusOn(start, heard);
    if (status === 0) return await action(async (text) => (await statusOn(text)) === 0);
    stderr.write(Buffer.concat(heard));
    throw new UserError(
      `there is nothing to reduce: the test ends with ${status} on the input, and 0 means "still fails"`,
    );
  } finally {
    cleanUp();
  }
}
