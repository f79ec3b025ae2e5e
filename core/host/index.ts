/** What a command needs: `import { ... } from 'passmill/host'`. */

// Command lines
export { byFlag, parseCommandLine, type Usage } from '../cli/command-line.ts';
export { CONFIG, withConfig } from '../cli/config.ts';
export { type DriverRecipe, type DriverSpec, isReservedFlag, Job, type Request, runDriver } from '../cli/driver.ts';
export { reportError } from '../cli/errors.ts';
export { runCommandLine } from '../cli/main.ts';
export { outputFormat, OutputOptions } from '../cli/opt.ts';
export { LOAD_PLUGIN, takeFlag, withPlugins } from '../cli/plugins.ts';

// Files and processes
export { cacheFolder } from './cache-folder.ts';
export type { Command, Host } from './command.ts';
export { fileError, readInput, writeOutput } from './files.ts';
export { tunedFor } from './long-runs.ts';
export { processHost } from './process-host.ts';
export { programsNamed } from './programs.ts';
export { VERSION } from './version.ts';

// Reading, compiling and printing
export { compile, createSession, readModule } from '../pipeline/compile.ts';
export { createRegistry } from '../pipeline/core-plugin.ts';
export { unknownFlag } from '../pipeline/flags.ts';
export { UnderTest } from '../pipeline/instruments/options.ts';
export { joinBytes } from '../ir/strings.ts';
export { optimizeWith } from '../pipeline/optimize.ts';
export { parseOptions } from '../pipeline/options.ts';
export { API_VERSION, type LazyPlugin } from '../pipeline/plugin.ts';
export { Registry } from '../pipeline/registry.ts';
export { TEXT_FORMAT } from '../text/format.ts';
export { instructionPrinter } from '../text/print.ts';
export { readText } from '../text/read/module.ts';
export { Snapshots } from '../utils/snapshots.ts';
