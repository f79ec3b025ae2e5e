/** darktable's OpenCL C to SPIR-V. */
import { mkdirSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { PEERS, runPeer } from '../peers/peers.ts';
import { formatTime, measure, PASSMILL, printRow, SCRATCH, startTable } from './harness.ts';

export default function clspv() {
  const folder = join(PEERS, 'darktable');
  const files = readdirSync(folder).flatMap((name) => (name.endsWith('.cl') ? join(folder, name) : []));
  const out = join(SCRATCH, 'clspv');
  mkdirSync(out);
  const bitcode = files.map((file) => join(out, `${parse(file).name}.bc`));
  const command = [...PASSMILL, 'clspv', '-w', '--out-dir', out];
  runPeer(command[0], [...command.slice(1), '--output-format=bc', ...files]);

  const ir = join(SCRATCH, 'clspv-peer.bc');
  const native = files.flatMap((file) => [
    ['clang-22', '-w', '-O2', '-target', 'spirv64', '-cl-std=CL1.2', '-c', '-emit-llvm', file, '-o', ir],
    ['llc-22', '-filetype=obj', ir, '-o', join(SCRATCH, 'clspv-peer.spv')],
  ]);
  const [whole, share, peer] = measure(
    [
      { commands: [[...command, ...files]] },
      { commands: [[...command, '-x', 'ir', ...bitcode]] },
      { commands: native, mayFail: true },
    ],
    3,
  );
  startTable('OpenCL C to SPIR-V', [
    'work',
    'passmill clspv',
    'of which after clang',
    'clang-22 -O2 and llc-22',
    'speed-up',
  ]);
  const times = [whole, share, peer].map(({ milliseconds }) => formatTime(milliseconds));
  printRow(`darktable's ${files.length} files`, ...times, `${(peer.milliseconds / whole.milliseconds).toFixed(2)}x`);
}
