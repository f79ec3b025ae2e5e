import { bytesToText } from 'passmill';
import { type Host, runCommandLine } from 'passmill/host';

/**
 * Runs `passmill ARGS... -` on the input, with the plugins that the host has, and discards the output. Gives the first
 * line of its first error without the place, or undefined if there is none.
 */
export async function errorOf(args: readonly string[], input: Uint8Array, host: Host): Promise<string | undefined> {
  let printed = '';
  await runCommandLine(['--config=none', ...args, '-o', '-', '-'], {
    ...host,
    investigate: undefined,
    readStdin: () => input,
    stdout: { write: () => undefined, isTerminal: false },
    stderr: { write: (data) => (printed += typeof data === 'string' ? data : bytesToText(data)), isTerminal: false },
  });
  return /(?:^|: )error: (.*)/m.exec(printed)?.[1];
}

/** A message less what differs between inputs that fail in one way: the names of values, types and numbers. */
export const gistOf = (message: string): string => message.replace(/[%@!]("[^"]*"|[-\w$.]*)|\d+/g, '_');
