/** -O2 on darktable's kernels as they come from the front end. */
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PEERS } from '../peers/peers.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

/** LLVM's counterparts of the passes that passmill's -O2 runs on a function with a loop, in the same order. */
const SAME_PASSES = `function(sroa),globaldce,cgscc(inline,function(sccp,memcpyopt,sroa,jump-threading,simplifycfg,
  loop(loop-unroll-full),sroa,instcombine<no-verify-fixpoint>,sroa,loop-mssa(licm),gvn,dse,adce,simplifycfg,sroa)),globaldce`;

export default function optimize() {
  const folder = join(PEERS, 'darktable-ir', 'raw');
  const files = readdirSync(folder).map((name) => join(folder, name));
  const ours = [...PASSMILL, '-O2', '-S', '--out-dir', join(SCRATCH, 'O2'), ...files];
  const opt = (flag: string) => ({
    commands: files.map((file) => ['opt-22', flag, '-S', file, '-o', join(SCRATCH, basename(file))]),
  });
  const work = `-O2 on darktable's ${files.length} files`;
  startTable('Optimizing');
  compare(work, 'opt-22 -O2, which holds many more passes', ours, opt('-O2'), 3);
  compare(work, 'opt-22 with the same passes', ours, opt(`-passes=${SAME_PASSES.replace(/\s/g, '')}`), 3);
}
