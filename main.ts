/** Joins core's command line to the bundled passes and plugins. */
import { basename } from 'node:path';
import { processHost, runCommandLine } from 'passmill/host';
import { BUNDLED } from './bundled.ts';
import { createToolkit } from './toolkit.ts';

/** `script` is the executable, which `passmill test` starts its workers from. */
export function main(script: string): void {
  // Through a link named after a command, such as `llc`, passmill is that command.
  const name = basename(process.argv[1]);
  const command = BUNDLED.some(({ commands = {} }) => Object.hasOwn(commands, name)) ? [name] : [];
  void runCommandLine([...command, ...process.argv.slice(2)], { ...processHost(createToolkit()), script }).then(
    (status) => process.exit(status),
  );
}
