/** Finds other programs. */
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Host } from './command.ts';

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A search path may name folders that do not exist.
    return [];
  }
}

/** Every `NAME` and `NAME-VERSION` on the search path, in its order. */
export function programsNamed(name: string, { env }: Host): string[] {
  const matches = (file: string): boolean => file.replace(/(-\d+)?(\.exe)?$/, '') === name;
  // An empty or relative entry would run a program from the folder of someone's sources.
  const folders = new Set((env.PATH ?? '').split(delimiter).filter(isAbsolute));
  return [...folders]
    .flatMap((folder) =>
      namesIn(folder)
        .filter(matches)
        .map((file) => join(folder, file)),
    )
    .filter(existsSync);
}
