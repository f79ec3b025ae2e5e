/**
 * Loads the command's own files with V8's compiled code from an earlier run, which more than halves its start-up.
 * Node does this itself only from version 22 on, and only for the code that runs while a file loads.
 *
 * A cache holds the functions that one run compiled. The first run fills one for all commands, and a command that
 * runs for long gets its own, which also has the functions that only it needs.
 */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { Script } from 'node:vm';
import { cacheFolder } from './cache-folder.ts';

/** `from` is the name of the file that asks. */
type Require = (id: string, from: string) => unknown;

/** Of processor time, in microseconds. Writing a cache takes about a tenth of it. */
const LONG_RUN = 250_000;
const MOST_FILES = 256;

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** The same for commands that differ only in the names of their files. */
function kindOfCommand(args: readonly string[]): string {
  const words = args.map((arg, index) =>
    arg.startsWith('--out-dir') ? '' : arg.startsWith('-') ? arg : extname(arg) || (index === 0 ? arg : ''),
  );
  let hash = 0;
  for (const char of [...new Set(words)].join(' ')) hash = (Math.imul(hash, 31) + char.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}

/** V8 does not check that cached code fits its source, so only files whose names hold a hash of their content are cached. */
export function loadWithCodeCache(entry: string, requireOutside: Require, args: readonly string[]): unknown {
  const folder = join(cacheFolder(process.env), `code-${process.arch}-${process.versions.v8}`);
  const kind = kindOfCommand(args);
  const loaded = new Map<string, unknown>();
  /** By cache file: those that were missing or did not fit, and those that this command would have if it were long. */
  const wanted = new Map<string, Script>();
  const wantedIfLong = new Map<string, Script>();

  const compile = (filename: string): Script => {
    const code = `(function (exports, module, __filename, require) {${readFileSync(filename, 'utf8')}\n})`;
    if (basename(dirname(filename)) !== 'chunks') return new Script(code, { filename });
    const shared = join(folder, basename(filename));
    const own = `${shared}.${kind}`;
    const cacheFile = existsSync(own) ? own : shared;
    const script = new Script(code, { filename, cachedData: readIfThere(cacheFile) });
    if (script.cachedDataRejected !== false) wanted.set(cacheFile, script);
    if (cacheFile === shared) wantedIfLong.set(own, script);
    return script;
  };

  const load = (filename: string): unknown => {
    if (loaded.has(filename)) return loaded.get(filename);
    const module = { exports: {} };
    compile(filename).runInThisContext()(module.exports, module, filename, (id: string) =>
      id.startsWith('.') ? load(join(dirname(filename), id)) : requireOutside(id, basename(filename)),
    );
    loaded.set(filename, module.exports);
    return module.exports;
  };

  process.on('exit', () => {
    // A run that only prints help would leave a cache with next to nothing in it.
    if (args.includes('--help') || args.includes('--version')) return;
    const scripts = process.cpuUsage().user > LONG_RUN ? new Map([...wanted, ...wantedIfLong]) : wanted;
    try {
      if (scripts.size) store(folder, scripts);
    } catch {
      // A cache that cannot be written only costs time.
    }
  });
  return load(entry);
}

function store(folder: string, scripts: ReadonlyMap<string, Script>): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [cacheFile, script] of scripts) {
    const temporary = `${cacheFile}.${Math.random().toString(36).slice(2)}`;
    writeFileSync(temporary, script.createCachedData());
    renameSync(temporary, cacheFile);
  }
  const names = readdirSync(folder);
  if (names.length <= MOST_FILES) return;
  const files = names.map((name) => ({ path: join(folder, name), time: statSync(join(folder, name)).mtimeMs }));
  for (const { path } of files.sort((a, b) => b.time - a.time).slice(MOST_FILES / 2)) unlinkSync(path);
}
