/**
 * Deletes the functions in `!igc.functions` that nothing uses any more, and the metadata of all deleted functions.
 * Kernels stay, and so do the functions that other modules may call.
 *   define internal void @inlined_everywhere() { ... }  ->  nothing
 */
import { type Func, type ModulePass, pass } from 'passmill';
import { IgcFunctions } from '../services/index.ts';
import { calleesOf } from './support/calls.ts';
import { REFERENCED_INDIRECTLY } from './support/linking.ts';

@pass({
  name: 'igc-purgeMetaDataUtils-import',
  summary: 'Delete unused functions and their metadata',
  inject: [IgcFunctions],
})
export class PurgeMetadata implements ModulePass {
  constructor(private readonly functions: IgcFunctions) {}

  runOnModule(): void {
    this.functions.beginChange();
    const pending = this.functions.all;
    for (const fn of pending) {
      if (!this.isDead(fn)) continue;
      for (const callee of calleesOf(fn)) pending.push(callee);
      this.functions.delete(fn);
      fn.erase();
    }
  }

  private isDead(fn: Func): boolean {
    if (!this.functions.has(fn) || this.functions.isKernel(fn) || fn.isUsed) return false;
    return !(fn.linkage === 'external' && fn.hasAttribute(REFERENCED_INDIRECTLY));
  }
}
