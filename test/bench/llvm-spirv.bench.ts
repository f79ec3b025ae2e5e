/** darktable's kernels to SPIR-V: one passmill command against LLVM's back end on each file. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PEERS } from '../peers/peers.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

export default function (): void {
  const folder = join(PEERS, 'darktable-ir', 'O2');
  const files = readdirSync(folder).map((name) => join(folder, name));
  const llc = (level: string) => ({
    commands: files.map((file) => ['llc-22', level, '-filetype=obj', file, '-o', join(SCRATCH, 'llc.spv')]),
    mayFail: true,
  });
  const ours = [...PASSMILL, 'llvm-spirv', ...files, '--out-dir', join(SCRATCH, 'spirv')];
  startTable('SPIR-V for OpenCL');
  compare(`darktable-ir/O2, ${files.length} files`, 'llc-22 on each', ours, llc('-O2'), 3);
  compare(`darktable-ir/O2, ${files.length} files`, 'llc-22 -O0 on each', ours, llc('-O0'), 3);
}
