/** `-O2` on darktable's 36 files as clang leaves them: one passmill command against one `opt` for each file. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PEERS } from '../peers/peers.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

const COMBINE = 'instcombine<no-verify-fixpoint>';
/** LLVM's passes of the same names as those of passmill's `-O2`, in the same order. */
const SAME_PASSES = `globaldce,function(sroa),cgscc(inline,function(memcpyopt,sroa,${COMBINE},jump-threading,simplifycfg,loop(loop-unroll-full),sroa,sccp,loop-mssa(licm),gvn,dse,adce,simplifycfg,${COMBINE})),globaldce`;

export default function bench() {
  const folder = join(PEERS, 'darktable-ir', 'raw');
  const files = readdirSync(folder).map((name) => join(folder, name));
  const ours = [...PASSMILL, '-O2', '-S', '--out-dir', SCRATCH, ...files];
  const opt = (passes: string) => ({
    commands: files.map((file) => ['opt-22', passes, '-S', file, '-o', join(SCRATCH, 'opt.ll')]),
  });
  startTable('Optimizing');
  compare('-O2 on darktable', 'opt-22 -O2, which holds more passes', ours, opt('-O2'), 3);
  compare('-O2 on darktable', 'opt-22 with the same passes', ours, opt(`-passes=${SAME_PASSES}`), 3);
}
