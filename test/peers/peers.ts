/** Finds and runs the outside tools that the peer tests and the benchmarks compare against. */
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** The folder that holds SPIRV-Tools and the large inputs. */
export const PEERS =
  process.env.PASSMILL_PEERS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'passmill-peers');

export const spirvTool = (name: string) => join(PEERS, 'spirv', 'bin', name);

/** Runs a tool and returns its output. A missing or failing tool throws, so no peer test is ever skipped. */
export function runPeer(program: string, args: readonly string[], input?: string | Uint8Array): Buffer {
  const run = spawnSync(program, args, { input, maxBuffer: 2 ** 30 });
  if (run.error) throw new Error(`cannot run ${program}: ${run.error.message}. Install the peers first.`);
  if (run.status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${run.stderr.toString()}`);
  return run.stdout;
}
