/** Finds the newest clang on the search path. */
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { UserError } from 'passmill';
import { type Host, programsNamed } from 'passmill/host';

const OLDEST = 15;

/** Starting clang costs as much as a small kernel does, so it is asked only if its path does not tell. */
function versionOf(path: string): number {
  const named = /clang-(\d+)$|llvm-(\d+)\/bin\/clang$/.exec(realpathSync(path));
  return parseInt(named?.[1] ?? named?.[2] ?? spawnSync(path, ['-dumpversion'], { encoding: 'utf8' }).stdout) || 0;
}

export function findClang(host: Host): string {
  const paths = programsNamed('clang', host);
  const [newest] = paths.map((path) => ({ path, version: versionOf(path) })).sort((a, b) => b.version - a.version);
  if (newest?.version >= OLDEST) return newest.path;
  throw new UserError(
    `compiling OpenCL C needs clang ${OLDEST} or later, and ${newest ? `${newest.path} is older` : 'none is on the PATH'}.\n` +
      "  Install it with 'apt install clang', 'dnf install clang' or 'brew install llvm', or name one with --clang or PASSMILL_CLANG.",
  );
}
