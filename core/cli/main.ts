/** The whole command line as a function. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Host } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import { didYouMean } from '../pipeline/suggest.ts';
import { CONFIG, withConfig } from './config.ts';
import { runDriver } from './driver.ts';
import { reportError } from './errors.ts';
import { OPT } from './opt.ts';
import { LOAD_PLUGIN, takeFlag, withPlugins } from './plugins.ts';

function refuseMisspeltCommand(word: string, { cwd, registry }: Host): void {
  if (!/^\w[\w-]*$/.test(word) || existsSync(resolve(cwd, word))) return;
  const names = registry.catalog.flatMap(({ commands = {} }) => Object.keys(commands));
  throw new UserError(`there is no command or file '${word}'.${didYouMean(word, names)}`);
}

/** Runs `passmill ARGS...` and returns the exit status. It never throws, and never ends the process. */
export async function runCommandLine(args: readonly string[], outer: Host): Promise<number> {
  let host = outer;
  try {
    const config = takeFlag(CONFIG, args);
    const { values: specifiers, rest } = takeFlag(LOAD_PLUGIN, config.rest, true);
    host = await withPlugins(await withConfig({ ...outer, args }, config.values.at(-1)), specifiers);
    const command = rest.length ? await host.registry.findCommand(rest[0]) : undefined;
    if (!command && rest.length) refuseMisspeltCommand(rest[0], host);
    return await (command ? command.run(rest.slice(1), host) : runDriver(OPT, rest, host));
  } catch (error) {
    return reportError(error, host);
  }
}
