/** Reading, verifying and writing bitcode. */
import { join } from 'node:path';
import { PEERS } from '../peers/peers.ts';
import { withDebugInfo } from './debug-info.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

export default function bitcode() {
  const args = ['-passes=dce', join(PEERS, 'libclc.bc'), '-o', join(SCRATCH, 'out.bc')];
  startTable('Bitcode');
  compare('libclc.bc to bitcode, -passes=dce', 'opt-22', [...PASSMILL, ...args], ['opt-22', ...args], 11);
  const debug = [withDebugInfo('debug.bc'), '-o', join(SCRATCH, 'out.bc')];
  compare('C++ with full debug info', 'opt-22', [...PASSMILL, ...debug], ['opt-22', ...debug]);
}
