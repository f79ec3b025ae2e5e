/** Loads a plugin from a `.ts` or `.js` file, a folder or an npm package. Its `passmill` import is the running copy. */
import { createRequire, SourceMap, type SourceMapping } from 'node:module';
import { resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { UserError } from '../ir/source.ts';
import type { Plugin } from '../pipeline/plugin.ts';
import type { Host } from './command.ts';
import { bundlePlugin, fileVariables, type PluginBundle } from './plugin-bundle.ts';

const scriptName = ({ entry }: PluginBundle): string => `${entry}?bundled`;

/** Rewrites the frames of a stack trace that lie in the bundle to the plugin's own files and lines. */
function stackMapper(bundle: PluginBundle): (stack: string) => string {
  return (stack) => {
    const map = new SourceMap(JSON.parse(bundle.sourceMap));
    const [head, ...rest] = stack.split(scriptName(bundle));
    const mapFrame = (frame: string): string =>
      frame.replace(/^(?::(\d+):(\d+))?/, (position, line, column) => {
        const found = map.findEntry(line - 1, column - 1) as Partial<SourceMapping>;
        return found.originalSource
          ? `${resolve(bundle.root, decodeURI(found.originalSource))}:${found.originalLine! + 1}:${found.originalColumn! + 1}`
          : bundle.entry + position;
      });
    return head + rest.map(mapFrame).join('');
  };
}

/** The frames of the error's stack that lie in the plugin, in terms of its source. */
export function pluginFrames(error: unknown, plugin: Pick<Plugin, 'mapStack'>): string {
  const frames = (error instanceof Error ? (error.stack ?? '') : '').split('\n').filter((line) => /^\s+at /.test(line));
  return plugin.mapStack?.(frames.filter((frame) => frame.includes('?bundled')).join('\n')) ?? '';
}

/** The default export of a TypeScript or JavaScript module, and how to map its stack traces. */
export async function loadUserModule(
  specifier: string,
  host: Host,
): Promise<{ exported: unknown; file: string; mapStack: (stack: string) => string }> {
  const bundle = await bundlePlugin(specifier, host);
  const shared = new Map(
    await Promise.all(bundle.imports.map(async (name) => [name, await host.modules[name]()] as const)),
  );
  const requireFromPlugin = createRequire(bundle.entry);
  const module: { exports: { default?: unknown } } = { exports: {} };
  const variables = {
    require: (name: string): unknown => shared.get(name) ?? requireFromPlugin(name),
    module,
    exports: module.exports,
    ...fileVariables(bundle),
  };
  const mapStack = stackMapper(bundle);
  try {
    compileFunction(bundle.code, Object.keys(variables), { filename: scriptName(bundle) })(...Object.values(variables));
  } catch (error) {
    throw new UserError(
      `${specifier} failed while loading: ${error instanceof Error ? error.message : String(error)}\n${pluginFrames(error, { mapStack })}`.trimEnd(),
    );
  }
  return { exported: module.exports.default ?? module.exports, file: bundle.entry, mapStack };
}

export async function loadPlugin(specifier: string, host: Host): Promise<Plugin> {
  const { exported, file, mapStack } = await loadUserModule(specifier, host);
  const plugin = exported as Partial<Plugin>;
  if (typeof plugin !== 'object' || typeof plugin.name !== 'string') {
    throw new UserError(
      `${specifier} is not a plugin. End it with: export default definePlugin({ name: 'mine', apiVersion: 1, passes: [MyPass] });`,
    );
  }
  return { ...(plugin as Plugin), file, mapStack };
}
