import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';

const SOURCE = /\.(?:ll|cl|h|spt|spvasm|test|[cm]?[jt]s)$/;
/** An editor's save is often several events. */
const SETTLE_MS = 50;

/** Calls `run` once with no files, and then with the tests and sources that have changed since. Never returns. */
export async function watchFiles(
  roots: readonly string[],
  excluded: string | undefined,
  run: (changed: readonly string[]) => Promise<void>,
): Promise<never> {
  const ignored = (path: string): boolean =>
    path === excluded || (!roots.includes(path) && /^(?:\.|node_modules$)/.test(basename(path)));
  const watcher = watch([...roots], {
    ignored,
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: false,
  });
  const changed = new Set<string>();
  let wake = (): void => undefined;
  watcher.on('all', (_, path) => {
    if (!SOURCE.test(path)) return;
    changed.add(path);
    wake();
  });
  await new Promise<void>((ready, fail) => watcher.on('ready', ready).on('error', fail));
  for (;;) {
    const files = [...changed];
    changed.clear();
    await run(files);
    if (changed.size === 0) await new Promise<void>((resolve) => (wake = resolve));
    await sleep(SETTLE_MS);
  }
}
