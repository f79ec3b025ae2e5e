/** Reading inputs, and writing outputs so that a failure never damages a file. */
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  lstatSync,
  openSync,
  read,
  readFileSync,
  readlinkSync,
  realpathSync,
  rename,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { getSystemErrorMap, promisify } from 'node:util';
import { LIMITS } from '../ir/limits.ts';
import { Source, UserError } from '../ir/source.ts';
import type { Host } from './command.ts';

/** The reader of a pipe has gone. That ends a command without a message. */
export class ClosedPipe extends Error {}

/** A failed system call as a message: `cannot read x.ll: no such file or directory`. */
export function fileError(action: string, error: unknown): Error {
  const { errno, code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) return error as Error;
  return code === 'EPIPE'
    ? new ClosedPipe()
    : new UserError(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
}

/** `-` is standard input. */
export function readInput(host: Host, path: string): Source {
  try {
    return path === '-'
      ? new Source('<stdin>', host.readStdin())
      : new Source(path, readFileSync(resolve(host.cwd, path)));
  } catch (error) {
    throw fileError(`read ${path === '-' ? 'standard input' : path}`, error);
  }
}

/** From this size on, making room for a file takes long enough to share with another thread. */
const LARGE_FILE = 2 ** 22;

/** As `readInput`, but faster for a large file. */
export async function loadInput(host: Host, path: string): Promise<Source> {
  try {
    const full = resolve(host.cwd, path);
    const size = path === '-' ? 0 : statSync(full).size;
    if (size < LARGE_FILE || size > LIMITS.inputBytes) return readInput(host, path);
    // V8 does not count shared memory, so a large input sets off no full collection.
    const bytes = Buffer.from(new SharedArrayBuffer(size));
    const descriptor = openSync(full, 'r');
    const readPart = async (from: number, to: number): Promise<void> => {
      for (let at = from, count: number; at < to; at += count) {
        ({ bytesRead: count } = await promisify(read)(descriptor, bytes, at, to - at, at));
        if (count === 0) throw new UserError(`cannot read ${path}: it became shorter while it was read`);
      }
    };
    const reading = Promise.allSettled([readPart(0, size >>> 1), readPart(size >>> 1, size)]);
    // The run that follows sets V8's flags, and this thread has nothing else to do meanwhile.
    await import('node:v8');
    const parts = await reading;
    closeSync(descriptor);
    for (const part of parts) if (part.status === 'rejected') throw part.reason;
    return new Source(path, bytes);
  } catch (error) {
    throw fileError(`read ${path}`, error);
  }
}

/** Runs a read or write again for as long as a descriptor that someone made non-blocking is not ready. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += whenReady(() => writeSync(descriptor, bytes, done));
}

/** `-` is standard output. A regular file is replaced in one step, through a symbolic link too. */
export async function writeOutput(host: Host, path: string, content: string | readonly Uint8Array[]): Promise<void> {
  const chunks = typeof content === 'string' ? [Buffer.from(content)] : content;
  if (path === '-' || path === '/dev/stdout') return chunks.forEach((chunk) => host.stdout.write(chunk));
  try {
    const full = resolve(host.cwd, path);
    const existing = statSync(full, { throwIfNoEntry: false });
    if (existing && (!existing.isFile() || /^\/(dev\/(std|fd\/)|proc\/)/.test(full)))
      return writeChunks(openSync(full, 'w'), chunks);
    if (existing) accessSync(full, constants.W_OK);
    await withSignalsHeld(() =>
      replaceFile(existing ? realpathSync(full) : followDanglingLinks(full), chunks, existing?.mode),
    );
  } catch (error) {
    throw fileError(`write ${path}`, error);
  }
}

function writeChunks(descriptor: number, chunks: readonly Uint8Array[], mode?: number): void {
  try {
    if (mode !== undefined) fchmodSync(descriptor, mode);
    for (const chunk of chunks) writeAll(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

function followDanglingLinks(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? followDanglingLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)))
    : path;
}

async function replaceFile(target: string, chunks: readonly Uint8Array[], mode: number | undefined): Promise<void> {
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 40)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const descriptor = openSync(temporary, 'wx');
  try {
    writeChunks(descriptor, chunks, mode);
    // Replacing a file waits for the disk, during which the next input can be compiled.
    await promisify(rename)(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ctrl-C takes effect only after `action`, so that it leaves no temporary file. */
async function withSignalsHeld(action: () => Promise<void>): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (received = signal);
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    await action();
  } finally {
    // Two turns of the event loop hold one full poll for signals.
    await new Promise((done) => setImmediate(() => setImmediate(done)));
    for (const signal of SIGNALS) process.off(signal, hold);
    if (received) process.kill(process.pid, received);
  }
}
