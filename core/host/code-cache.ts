/**
 * Loads the command's own files with V8's compiled code from the last run, which more than halves its start-up.
 * Node does this itself only from version 22 on, and only for the code that runs while a file loads.
 */
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { cacheFolder } from './cache-folder.ts';

/** `from` is the name of the file that asks. */
type Require = (id: string, from: string) => unknown;

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/**
 * V8 does not check that cached code fits its source, so only files whose names hold a hash of their content are cached.
 * The cache holds the functions that one run compiled, so `isTypical` says whether this run may fill it.
 */
export function loadWithCodeCache(entry: string, requireOutside: Require, isTypical: boolean): unknown {
  const folder = join(cacheFolder(process.env), `code-${process.arch}-${process.versions.v8}`);
  const loaded = new Map<string, unknown>();
  const uncached = new Map<string, Script>();

  const load = (filename: string): unknown => {
    if (loaded.has(filename)) return loaded.get(filename);
    const cacheFile = join(folder, basename(filename));
    const code = `(function (exports, module, __filename, require) {${readFileSync(filename, 'utf8')}\n})`;
    const isHashed = basename(dirname(filename)) === 'chunks';
    const cachedData = isHashed ? readIfThere(cacheFile) : undefined;
    const script = new Script(code, { filename, cachedData });
    if (isHashed && script.cachedDataRejected !== false) uncached.set(cacheFile, script);
    const module = { exports: {} };
    script.runInThisContext()(module.exports, module, filename, (id: string) =>
      id.startsWith('.') ? load(join(dirname(filename), id)) : requireOutside(id, basename(filename)),
    );
    loaded.set(filename, module.exports);
    return module.exports;
  };

  process.on('exit', () => {
    try {
      if (isTypical && uncached.size) store(folder, uncached);
    } catch {
      // A cache that cannot be written only costs time.
    }
  });
  return load(entry);
}

const MONTH = 30 * 24 * 60 * 60 * 1000;

function store(folder: string, scripts: ReadonlyMap<string, Script>): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder)) {
    if (statSync(join(folder, name)).mtimeMs < Date.now() - MONTH) unlinkSync(join(folder, name));
  }
  for (const [cacheFile, script] of scripts) {
    const temporary = `${cacheFile}.${Math.random().toString(36).slice(2)}`;
    writeFileSync(temporary, script.createCachedData());
    renameSync(temporary, cacheFile);
  }
}
