/** What commands need from Node: `import { ... } from 'passmill/host'`. */
export { byFlag, type CommandLine, parseCommandLine, type Usage } from '../cli/command-line.ts';
export { CONFIG, withConfig } from '../cli/config.ts';
export * from '../cli/driver.ts';
export { reportError } from '../cli/errors.ts';
export { runCommandLine } from '../cli/main.ts';
export { outputFormat, OutputOptions } from '../cli/opt.ts';
export { LOAD_PLUGIN, takeFlag, withPlugins } from '../cli/plugins.ts';
export { unknownFlag } from '../pipeline/flags.ts';
export { cacheFolder } from './cache-folder.ts';
export type * from './command.ts';
export { fileError, readInput, writeOutput } from './files.ts';
export { processHost } from './process-host.ts';
export { programsNamed } from './programs.ts';
export { VERSION } from './version.ts';
export { tunedFor } from './long-runs.ts';
