/** Files that hold V8's compiled code for several scripts: a line of JSON with their names and sizes, then the code. */
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** By the name of the script. */
export type Pack = Map<string, Buffer>;

const MOST_PACKS = 128;
const NEWLINE = 10;

/** V8 copies code that does not start on such a boundary. */
const aligned = (offset: number): number => (offset + 7) & ~7;

/** Undefined if the file is missing or has no proper first line. V8 itself refuses code that is cut short. */
export function readPack(path: string): Pack | undefined {
  try {
    const bytes = readFileSync(path);
    let end = 0;
    while (end < bytes.length && bytes[end++] !== NEWLINE);
    const pack: Pack = new Map();
    for (const [name, size] of JSON.parse(bytes.toString('latin1', 0, end)) as [string, number][])
      pack.set(name, bytes.subarray(aligned(end), (end = aligned(end) + size)));
    return pack;
  } catch {
    return undefined;
  }
}

/** When there are too many packs beside it, the older half is deleted. */
export function writePack(path: string, pack: Pack): void {
  const heading = Buffer.from(`${JSON.stringify([...pack].map(([name, { length }]) => [name, length]))}\n`);
  const parts = [heading, ...pack.values()].flatMap((part) => [part, Buffer.alloc(aligned(part.length) - part.length)]);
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
