/** `--load-pass-plugin`, which is handled ahead of all other flags since plugins bring flags and commands. */
import type { Host } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import { option } from '../pipeline/options.ts';

export const LOAD_PLUGIN = option.repeated(
  'load-pass-plugin',
  'Load a plugin: a .ts or .js file, or an npm package',
  'PLUGIN',
);
const LOAD_FLAG = /^--?load-pass-plugin(?:=(.*))?$/s;

/** Splits off the flags that load plugins: all of them, or with `leadingOnly` those ahead of anything else. */
export function takePluginFlags(
  args: readonly string[],
  leadingOnly = false,
): { specifiers: string[]; rest: string[] } {
  const [specifiers, rest]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const found = LOAD_FLAG.exec(args[at]);
    if (!found && (leadingOnly || args[at] === '--')) return { specifiers, rest: [...rest, ...args.slice(at)] };
    if (!found) rest.push(args[at]);
    else if (found[1] === undefined && at + 1 === args.length)
      throw new UserError('-load-pass-plugin needs a file or a package');
    else specifiers.push(found[1] ?? args[++at]);
  }
  return { specifiers, rest };
}

/** A host whose registry also has these plugins. */
export async function withPlugins(host: Host, specifiers: readonly string[]): Promise<Host> {
  if (!specifiers.length) return host;
  const { loadPlugin } = await import('../host/plugin-loader.ts');
  const registry = host.registry.fork();
  // With all bundled names known, a clash is reported whichever passes the run goes on to use.
  const [plugins] = await Promise.all([
    Promise.all([...new Set(specifiers)].map((specifier) => loadPlugin(specifier, host))),
    registry.loadAll(),
  ]);
  for (const plugin of plugins) {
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
