/** The host of the real process. */
import { fstatSync, readSync } from 'node:fs';
import type { Host, OutputStream } from './command.ts';
import { fileError, whenReady, writeAll } from './files.ts';

/** Writes straight to the descriptor: `process.stdout` is slow to start, and queues what a pipe does not take at once. */
function descriptorStream(descriptor: number, name: string): OutputStream {
  return {
    write(data): void {
      try {
        writeAll(descriptor, typeof data === 'string' ? Buffer.from(data) : data);
      } catch (error) {
        throw fileError(`write to ${name}`, error);
      }
    },
    get isTerminal(): boolean {
      return (
        fstatSync(descriptor).isCharacterDevice() && (descriptor === 1 ? process.stdout : process.stderr).isTTY === true
      );
    },
  };
}

function readStdin(): Uint8Array {
  const chunks: Buffer[] = [];
  for (const buffer = Buffer.allocUnsafe(1 << 16); ;) {
    const count = whenReady(() => readSync(0, buffer));
    if (count === 0) return Buffer.concat(chunks);
    chunks.push(Buffer.from(buffer.subarray(0, count)));
  }
}

export function processHost(toolkit: Pick<Host, 'registry' | 'modules' | 'investigate'>): Host {
  return {
    ...toolkit,
    cwd: process.cwd(),
    env: process.env,
    readStdin,
    stdout: descriptorStream(1, 'standard output'),
    stderr: descriptorStream(2, 'standard error'),
  };
}
