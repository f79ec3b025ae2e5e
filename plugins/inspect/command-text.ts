import { quote } from 'shell-quote';

/** As it is typed in a shell. `shell-quote` alone would escape the `=` and the commas of a plain flag. */
export const commandText = (args: readonly string[]): string =>
  ['passmill', ...args].map((arg) => (/^[\w=,:@%+./-]+$/.test(arg) ? arg : quote([arg]))).join(' ');
