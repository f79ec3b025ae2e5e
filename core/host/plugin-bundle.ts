/** Compiles a plugin and what it imports into one script, and keeps that until one of its files changes. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Plugin as EsbuildPlugin } from 'esbuild';
import { UserError } from '../ir/source.ts';
import { cacheFolder } from './cache-folder.ts';
import type { Host } from './command.ts';
import { writeOutput } from './files.ts';
import { VERSION } from './version.ts';

export interface PluginBundle {
  /** The plugin's main file. */
  readonly entry: string;
  /** CommonJS. */
  readonly code: string;
  /** The folder that the source map's paths start at. */
  readonly root: string;
  readonly sourceMap: string;
  /** A hash of each file that went into it. */
  readonly inputs: Readonly<Record<string, string>>;
  /** The modules of the running passmill that it imports. */
  readonly imports: readonly string[];
}

const hashOf = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export async function bundlePlugin(specifier: string, host: Host): Promise<PluginBundle> {
  const local = resolve(host.cwd, specifier);
  const isLocal = existsSync(local);
  if (!isLocal && /^[./]|\.[cm]?[jt]s$/.test(specifier))
    throw new UserError(`cannot load the plugin ${specifier}: no such file`);
  // Which file a folder or package stands for can change without any of its sources changing.
  if (!isLocal || !statSync(local).isFile()) return build(isLocal ? local : specifier, host.cwd, specifier, host);
  const folder = cacheFolder(host.env);
  const cacheFile = join(folder, `${hashOf(`${VERSION}\0${local}`)}.json`);
  try {
    const cached = JSON.parse(readFileSync(cacheFile, 'utf8')) as PluginBundle;
    if (Object.entries(cached.inputs).every(([path, hash]) => hashOf(readFileSync(path)) === hash)) return cached;
  } catch {
    // Not cached, or a file is gone.
  }
  // Built from its own folder, so that one cached copy serves every working folder.
  const bundle = await build(local, dirname(local), specifier, host);
  try {
    mkdirSync(folder, { recursive: true });
    await writeOutput(host, cacheFile, JSON.stringify(bundle));
  } catch {
    // A cache that cannot be written only costs time.
  }
  return bundle;
}

async function build(entryPoint: string, root: string, specifier: string, host: Host): Promise<PluginBundle> {
  const esbuild = await import('esbuild');
  const inputs: Record<string, string> = {};
  const recordInputs: EsbuildPlugin = {
    name: 'record-inputs',
    setup: (builder) =>
      builder.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => {
        // Hashed ahead of the build, so that an edit made meanwhile is never taken for cached.
        inputs[path] = hashOf(readFileSync(path));
        return undefined;
      }),
  };
  try {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [entryPoint],
      absWorkingDir: root,
      outfile: 'plugin.cjs',
      write: false,
      bundle: true,
      platform: 'node',
      format: 'cjs',
      target: 'node20',
      external: Object.keys(host.modules),
      define: {
        'import.meta.url': '__fileUrl',
        'import.meta.dirname': '__dirname',
        'import.meta.filename': '__filename',
      },
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true, useDefineForClassFields: false } },
      keepNames: true,
      sourcemap: 'external',
      sourcesContent: false,
      metafile: true,
      logLevel: 'silent',
      plugins: [recordInputs],
    });
    const output = metafile.outputs['plugin.cjs'];
    const textOf = (suffix: string): string => outputFiles.find(({ path }) => path.endsWith(suffix))!.text;
    const imports = output.imports.map(({ path }) => path).filter((path) => Object.hasOwn(host.modules, path));
    return {
      entry: realpathSync(resolve(root, output.entryPoint!)),
      root,
      code: textOf('.cjs'),
      sourceMap: textOf('.map'),
      inputs,
      imports,
    };
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    if (!first.location)
      throw new UserError(`cannot load the plugin ${specifier}: it is neither a file nor an installed package`);
    const { file, line, column, lineText } = first.location;
    throw new UserError(first.text, {
      file: relative(host.cwd, resolve(root, file)),
      line,
      column: column + 1,
      excerpt: { text: lineText, caret: column },
    });
  }
}

/** What the bundle's code takes beside `require`, `module` and `exports`. */
export const fileVariables = ({ entry }: PluginBundle): Record<string, string> => ({
  __filename: entry,
  __dirname: dirname(entry),
  __fileUrl: pathToFileURL(entry).href,
});
