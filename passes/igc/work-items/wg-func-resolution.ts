/**
 * Turns the work-group vote into its intrinsic.
 *   call @__builtin_IB_work_group_any(%x)  ->  call @llvm.genx.GenISA.WorkGroupAny(%x)
 */
import { Builder, CFG, type Module, type ModulePass, pass } from 'passmill';
import { callsTo } from '../opencl/support/calls.ts';
import { callGenIsa } from '../services/index.ts';

@pass({
  name: 'igc-wg-resolution',
  summary: 'Turn work-group builtins into GenISA intrinsics',
  preserves: [CFG],
  role: 'lowering',
})
export class WorkGroupResolution implements ModulePass {
  runOnModule(module: Module): void {
    for (const call of callsTo(module, '__builtin_IB_work_group_any'))
      call.replaceWith(callGenIsa(Builder.before(call), 'WorkGroupAny', call.type, call.args));
  }
}
