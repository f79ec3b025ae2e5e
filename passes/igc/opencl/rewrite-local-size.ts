/**
 * For programs whose work-groups all have one size, asks for the size that was enqueued.
 *   __builtin_IB_get_local_size(%dim)  ->  __builtin_IB_get_enqueued_local_size(%dim)
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { renameBuiltin } from './support/calls.ts';

@pass({ name: 'igc-rewrite-local-size', summary: 'Replace the local size by the enqueued local size' })
export class RewriteLocalSize implements ModulePass {
  runOnModule(module: Module): void {
    const getter = module.getFunction('__builtin_IB_get_local_size');
    if (getter) renameBuiltin(getter, '__builtin_IB_get_enqueued_local_size');
  }
}
