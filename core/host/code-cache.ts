/**
 * Loads the command's own files with V8's compiled code from an earlier run, which more than halves its start-up.
 * Node does this itself only from version 22 on, and only for the code that runs while a file loads.
 *
 * A pack holds the functions that one run compiled. One is shared by all commands. A command that is given a second
 * time gets its own, with all that it needs and nothing else.
 */
import { readFileSync, statSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { Script } from 'node:vm';
import { cacheFolder } from './cache-folder.ts';
import { type Pack, readPack, writePack } from './code-packs.ts';

/** `from` is the name of the file that asks. */
type Require = (id: string, from: string) => unknown;

const CHUNKS = './chunks/';
const LARGE_INPUT = 2 ** 16;

function isLarge(path: string): boolean {
  try {
    return statSync(path).size > LARGE_INPUT;
  } catch {
    return false;
  }
}

/** The same for commands that differ only in the names of their files, unless just one of them has much to do. */
function kindOfCommand(args: readonly string[]): string {
  const words = new Set<string>();
  args.forEach((arg, index) => {
    if (arg[0] === '-') words.add(arg.startsWith('--out-dir') ? '' : arg);
    else words.add(extname(arg) || (index === 0 ? arg : ''));
    if (arg[0] !== '-' && args[index - 1] !== '-o' && !words.has('large') && isLarge(arg)) words.add('large');
  });
  const text = [...words].join(' ');
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return hash.toString(36);
}

const wrap = (source: string): string => `(function (exports, module, __filename, require) {${source}\n})`;

interface Compiled {
  readonly source: string;
  readonly script: Script;
}

const packOf = (scripts: ReadonlyMap<string, Compiled>): Pack =>
  new Map(
    [...scripts].map(([name, { source, script }]) => [
      name,
      { source: Buffer.from(source), code: script.createCachedData() },
    ]),
  );

/**
 * Loads `main.cjs` from `root`. V8 does not check that cached code fits its source, so only chunks are cached, whose
 * names hold a hash of their content.
 */
export function loadWithCodeCache(root: string, requireOutside: Require, args: readonly string[]): unknown {
  const folder = join(cacheFolder(process.env), `code-${process.arch}-${process.versions.v8}`);
  const main = readFileSync(`${root}${sep}main.cjs`, 'utf8');
  // The name of the chunk that every run loads tells one build from another.
  const build = main.slice(main.indexOf(CHUNKS) + CHUNKS.length).split('.', 1)[0];
  const [sharedPath, ownPath] = [`${folder}${sep}${build}`, `${folder}${sep}${build}.${kindOfCommand(args)}`];
  /** An empty one says that the command was given before. */
  const own = readPack(ownPath);
  let shared: Pack | undefined;
  let isStale = false;
  /** The chunks that were compiled from their source. */
  const fresh = new Map<string, Compiled>();
  const loaded = new Map<string, unknown>();

  const compileChunk = (name: string, filename: string): Script => {
    const packed = own?.size === 0 ? undefined : (own?.get(name) ?? (shared ??= readPack(sharedPath))?.get(name));
    const source = packed ? packed.source.toString() : wrap(readFileSync(filename, 'utf8'));
    const script = new Script(source, { filename, cachedData: packed?.code });
    // The first chunk tells whether the packs fit V8's flags. A later one may be loaded while a long run has changed them.
    if (name.startsWith(build) && script.cachedDataRejected) isStale = true;
    if (isStale || !packed) fresh.set(name, { source, script });
    return script;
  };

  /** `id` is the path from one of these files to another, so it ends in that file's name. */
  const load = (id: string, isChunk: boolean, source?: string): unknown => {
    const name = id.slice(id.lastIndexOf('/') + 1);
    if (loaded.has(name)) return loaded.get(name);
    const filename = isChunk ? `${root}${sep}chunks${sep}${name}` : `${root}${sep}${name}`;
    const module = { exports: {} };
    const script = isChunk
      ? compileChunk(name, filename)
      : new Script(wrap(source ?? readFileSync(filename, 'utf8')), { filename });
    script.runInThisContext()(module.exports, module, filename, (wanted: string) =>
      wanted[0] === '.' ? load(wanted, wanted.startsWith(isChunk ? './' : CHUNKS)) : requireOutside(wanted, name),
    );
    loaded.set(name, module.exports);
    return module.exports;
  };

  process.on('exit', (status) => {
    // A run that fails or only prints help would leave a pack with next to nothing in it.
    if (status !== 0 || args.includes('--help') || args.includes('--version')) return;
    try {
      if (isStale || !own) writePack(ownPath, new Map());
      if (own?.size === 0) writePack(ownPath, packOf(fresh));
      else if (fresh.size)
        writePack(sharedPath, new Map([...((!isStale && readPack(sharedPath)) || []), ...packOf(fresh)]));
    } catch {
      // A cache that cannot be written only costs time.
    }
  });
  return load('main.cjs', false, main);
}
