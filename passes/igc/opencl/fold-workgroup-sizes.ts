/**
 * Folds the work-item queries whose answers are known when compiling. The calls stay, unused.
 *   __builtin_IB_get_enqueued_local_size(0)  ->  16, in a kernel with reqd_work_group_size(16, 1, 1)
 *   __builtin_IB_get_global_offset(%dim)     ->  0, if the options promise that there is no offset
 */
import { Builder, type Module, type ModulePass, pass, zero } from 'passmill';
import { IgcMetadata } from '../services/index.ts';
import { callsTo } from './support/calls.ts';
import { requiredWorkGroupSize } from './support/work-group.ts';

@pass({ name: 'igc-fold-workgroup-sizes', summary: 'Fold known work-group sizes and offsets', inject: [IgcMetadata] })
export class FoldWorkgroupSizes implements ModulePass {
  constructor(private readonly metadata: IgcMetadata) {}

  runOnModule(module: Module): void {
    if (this.metadata.module.compOpt.replaceGlobalOffsetsByZero)
      for (const call of callsTo(module, '__builtin_IB_get_global_offset')) call.replaceAllUsesWith(zero(call.type));
    for (const call of callsTo(module, '__builtin_IB_get_enqueued_local_size')) {
      const size = requiredWorkGroupSize(this.metadata.find(call.func!));
      if (size) call.replaceAllUsesWith(Builder.before(call).extractElement(size, call.args[0], 'enqueuedLocalSize'));
    }
  }
}
