/** Joins core's command line to the bundled passes and plugins. */
import { processHost, runCommandLine } from 'passmill/host';
import { createToolkit } from './toolkit.ts';

/** `script` is the executable, which `passmill test` starts its workers from. */
export function main(script: string): void {
  void runCommandLine(process.argv.slice(2), { ...processHost(createToolkit()), script }).then((status) =>
    process.exit(status),
  );
}
