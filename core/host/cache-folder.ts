import { join } from 'node:path';

/** Where compiled code is kept. It is safe to delete. */
export function cacheFolder(env: Readonly<Record<string, string | undefined>>): string {
  return join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME ?? '/nonexistent', '.cache'), 'passmill');
}
