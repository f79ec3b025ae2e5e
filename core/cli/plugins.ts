/** `--load-pass-plugin`, which is handled ahead of all other flags since plugins bring flags and commands. */
import type { Host } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import { option, type Option } from '../pipeline/options.ts';
import type { Plugin } from '../pipeline/plugin.ts';

export const LOAD_PLUGIN = option.repeated(
  'load-pass-plugin',
  'Load a plugin: a .ts or .js file, or an npm package',
  'PLUGIN',
);

/** Splits off one flag's values: all of them, or with `leadingOnly` those ahead of anything else. */
export function takeFlag(
  { flag }: Option<unknown>,
  args: readonly string[],
  leadingOnly = false,
): { values: string[]; rest: string[] } {
  const [values, rest]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const [, name, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(args[at]) ?? [];
    if (name !== flag && (leadingOnly || args[at] === '--')) return { values, rest: [...rest, ...args.slice(at)] };
    if (name !== flag) rest.push(args[at]);
    else if (value === undefined && at + 1 === args.length) throw new UserError(`-${flag} needs a value`);
    else values.push(value ?? args[++at]);
  }
  return { values, rest };
}

/** A host whose registry also has these plugins. One that was already loaded from the same file is not added again. */
export async function withPlugins(host: Host, wanted: readonly (string | Plugin)[]): Promise<Host> {
  if (!wanted.length) return host;
  const { loadPlugin } = await import('../host/plugin-loader.ts');
  const registry = host.registry.fork();
  // With all bundled names known, a clash is reported whichever passes the run goes on to use.
  const [plugins] = await Promise.all([
    Promise.all([...new Set(wanted)].map(async (each) => (typeof each === 'string' ? loadPlugin(each, host) : each))),
    registry.loadAll(),
  ]);
  for (const plugin of plugins) {
    if (plugin.file && registry.plugins.some(({ file }) => file === plugin.file)) continue;
    try {
      registry.add(plugin);
    } catch (error) {
      throw error instanceof TypeError
        ? new UserError(`the plugin '${plugin.name}' is malformed: ${error.message}`)
        : error;
    }
  }
  return { ...host, registry };
}
