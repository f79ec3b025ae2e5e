/**
 * Files that hold V8's compiled code for several scripts: a line of JSON with their names and sizes, then the source and
 * the code of each. One read of all that is faster than one for each source.
 */
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Packed {
  readonly source: Buffer;
  readonly code: Buffer;
}

/** By the name of the script. */
export type Pack = Map<string, Packed>;

const MOST_PACKS = 128;
const NEWLINE = 10;

/** V8 copies code that does not start on such a boundary. */
const aligned = (offset: number): number => (offset + 7) & ~7;

/** Undefined if the file is missing, or is not as long as its first line says. */
export function readPack(path: string): Pack | undefined {
  try {
    const bytes = readFileSync(path);
    let end = 0;
    while (end < bytes.length && bytes[end++] !== NEWLINE);
    const take = (size: number): Buffer => bytes.subarray(aligned(end), (end = aligned(end) + size));
    const pack: Pack = new Map();
    for (const { name, source, code } of JSON.parse(bytes.toString('utf8', 0, end)))
      pack.set(name, { source: take(source), code: take(code) });
    return aligned(end) === bytes.length ? pack : undefined;
  } catch {
    return undefined;
  }
}

/** When there are too many packs beside it, the older half is deleted. */
export function writePack(path: string, pack: Pack): void {
  const sizes = [...pack].map(([name, { source, code }]) => ({ name, source: source.length, code: code.length }));
  const parts = [
    Buffer.from(`${JSON.stringify(sizes)}\n`),
    ...[...pack.values()].flatMap(({ source, code }) => [source, code]),
  ].flatMap((part) => [part, Buffer.alloc(aligned(part.length) - part.length)]);
  const folder = dirname(path);
  const temporary = `${path}.${Math.random().toString(36).slice(2)}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(temporary, Buffer.concat(parts));
  renameSync(temporary, path);
  const paths = readdirSync(folder).map((name) => join(folder, name));
  if (paths.length <= MOST_PACKS) return;
  const times = new Map(paths.map((each) => [each, statSync(each).mtimeMs]));
  for (const old of paths.sort((a, b) => times.get(b)! - times.get(a)!).slice(MOST_PACKS / 2)) unlinkSync(old);
}
