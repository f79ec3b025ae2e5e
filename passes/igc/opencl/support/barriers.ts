import { bool, type Builder, I32, int, VOID } from 'passmill';
import { callGenIsa } from '../../services/index.ts';

const SCOPES = { group: 0, gpu: 3 };

/** Waits until this thread's writes to local memory, or to global memory too, can be seen by others. */
export function memoryFence(builder: Builder, { isGlobal = false, invalidatesL1 = false }): void {
  // Commit; flush the data, constant, texture and instruction caches; global; invalidate L1; evict L1.
  const flags = [true, false, false, false, false, isGlobal, invalidatesL1, false].map(bool);
  callGenIsa(builder, 'memoryfence', VOID, [...flags, int(I32, SCOPES[isGlobal ? 'gpu' : 'group'])]);
}
