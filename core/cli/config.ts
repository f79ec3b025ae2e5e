/** `passmill.config.ts`. It is code, so it is read only from the current folder or `--config`, never from beside an input. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Host } from '../host/command.ts';
import { UserError } from '../ir/source.ts';
import type { Config } from '../pipeline/config.ts';
import { option } from '../pipeline/options.ts';
import { pipeline } from '../pipeline/pass.ts';
import { API_VERSION } from '../pipeline/plugin.ts';
import { didYouMean } from '../pipeline/suggest.ts';
import { withPlugins } from './plugins.ts';

const DEFAULT_NAME = 'passmill.config.ts';

export const CONFIG = option.repeated('config', `Read this instead of ./${DEFAULT_NAME}; 'none' reads nothing`, 'FILE');

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isText = (value: unknown): boolean => typeof value === 'string';
const isTextTable = (value: unknown): boolean => isObject(value) && Object.values(value).every(isText);
const isPlugin = (value: unknown): boolean => isText(value) || (isObject(value) && isText(value.name));

type Shape = Record<string, readonly [expected: string, fits: (value: unknown) => boolean]>;

const CONFIG_SHAPE: Shape = {
  plugins: ['a list of paths, package names and plugins', (value) => Array.isArray(value) && value.every(isPlugin)],
  pipelines: ["an object such as { cleanup: 'sroa,dce' }", isTextTable],
  test: ['an object', isObject],
};

const TEST_SHAPE: Shape = {
  features: ['a list of names', (value) => Array.isArray(value) && value.every(isText)],
  substitutions: ["an object such as { '%opt': 'passmill -S' }", isTextTable],
  timeout: ['a number of seconds', (value) => typeof value === 'number' && value >= 0],
};

function checkShape(settings: object, shape: Shape, file: string): void {
  const location = { file, line: 0, column: 0 };
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(shape, key))
      throw new UserError(`unknown setting '${key}'.${didYouMean(key, Object.keys(shape))}`, location);
    const [expected, fits] = shape[key];
    if (value !== undefined && !fits(value)) throw new UserError(`'${key}' must be ${expected}`, location);
  }
}

/** A host that also has the plugins, pipelines and settings of a config: the given one, or the current folder's if it has one. */
export async function withConfig(host: Host, given?: string): Promise<Host> {
  const file = given ?? DEFAULT_NAME;
  const path = resolve(host.cwd, file);
  if (given === 'none' || (given === undefined && !existsSync(path))) return host;
  if (!existsSync(path)) throw new UserError(`cannot read the config ${file}: no such file`);
  const { loadUserModule } = await import('../host/plugin-loader.ts');
  const { exported, mapStack } = await loadUserModule(file, host);
  if (!isObject(exported) || exported.__esModule)
    throw new UserError(`${file} must end with: export default defineConfig({ ... });`);
  checkShape(exported, CONFIG_SHAPE, file);
  const config: Config = exported;
  checkShape(config.test ?? {}, TEST_SHAPE, file);
  const pipelines = Object.entries(config.pipelines ?? {}).map(([name, steps]) =>
    pipeline({ name, summary: steps, steps }),
  );
  const plugins = (config.plugins ?? []).map((plugin) =>
    typeof plugin === 'string' ? plugin : { ...plugin, mapStack },
  );
  const own = { name: file, apiVersion: API_VERSION, pipelines, file: path };
  const { registry } = await withPlugins({ ...host, cwd: dirname(path) }, [...plugins, own]);
  return { ...host, registry, config };
}
