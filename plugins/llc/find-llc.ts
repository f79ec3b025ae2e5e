/** Finds LLVM's own `llc`, which is never passmill under that name. */
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { UserError } from 'passmill';
import { fileError, type Host, programsNamed } from 'passmill/host';
import { NEWEST, OLDEST } from '../../passes/generic/convert/versions.ts';

export interface Llc {
  readonly path: string;
  readonly version: number;
}

const HOW_TO_INSTALL =
  "Install LLVM with 'apt install llvm', 'dnf install llvm' or 'brew install llvm', or name its llc in PASSMILL_LLC.";

/** Asking also tells a link to passmill, or a script that calls it, which answers with its own name. */
function askVersion(path: string, { cwd, env }: Host): { isPassmill: boolean; version?: number; error?: Error } {
  const { stdout, error } = spawnSync(path, ['--version'], { cwd, env, encoding: 'utf8' });
  const version = /LLVM version (\d+)/.exec(stdout)?.[1];
  return { isPassmill: /^passmill /m.test(stdout), version: version ? Number(version) : undefined, error };
}

function namedLlc(path: string, host: Host): Llc {
  const { isPassmill, version = NEWEST, error } = askVersion(path, host);
  if (error)
    throw new UserError(`${fileError(`run ${path}, which PASSMILL_LLC names`, error).message}\n  ${HOW_TO_INSTALL}`);
  if (isPassmill) throw new UserError(`PASSMILL_LLC must name LLVM's llc, but ${path} is passmill itself`);
  return { path, version };
}

/** Starting llc costs as much as a small shader does, so it is asked only if its path does not tell. */
function newestLlc(host: Host): Llc | undefined {
  const found = programsNamed('llc', host).flatMap((path) => {
    const version = Number(/llvm-(\d+)\/bin\/llc$/.exec(realpathSync(path))?.[1] ?? askVersion(path, host).version);
    return version ? [{ path, version }] : [];
  });
  return found.sort((a, b) => b.version - a.version).at(0);
}

export function findLlc(host: Host): Llc {
  const llc = host.env.PASSMILL_LLC ? namedLlc(host.env.PASSMILL_LLC, host) : newestLlc(host);
  if (llc && llc.version >= OLDEST) return llc;
  const problem = llc ? `${llc.path} is version ${llc.version}` : 'none is on the PATH';
  throw new UserError(
    `AMDGPU machine code needs the llc of LLVM ${OLDEST} or later, and ${problem}.\n  ${HOW_TO_INSTALL}`,
  );
}
