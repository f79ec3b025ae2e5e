/**
 * Makes a function an ordinary one again once optimization has removed every use of its address. A library's exported
 * functions stay as they are, and a function that needs a stack for another reason keeps it.
 *   define void @f() "referenced-indirectly" "visaStackCall"  ->  define internal void @f()
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { IgcFunctions, IgcMetadata, Regkeys } from '../services/index.ts';
import {
  FORCED_STACK_CALL,
  FunctionControl,
  isAddressTaken,
  RECURSIVE,
  REFERENCED_INDIRECTLY,
  STACK_CALL,
} from './support/linking.ts';

@pass({
  name: 'igc-cleanup-indirectly-referenced-functions',
  summary: 'Make functions internal whose address is no longer taken',
  inject: [IgcFunctions, IgcMetadata, Regkeys],
})
export class CleanupIndirectlyReferenced implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    const control = this.regkeys.get('FunctionControl');
    if (control === FunctionControl.indirectCall) return;
    const { IsLibraryCompilation, OptDisable } = this.metadata.module.compOpt;
    const allNeedStack = OptDisable || control === FunctionControl.stackCall;
    for (const fn of module.definitions) {
      if (!fn.hasAttribute(REFERENCED_INDIRECTLY) || this.functions.isKernel(fn) || isAddressTaken(fn)) continue;
      if (IsLibraryCompilation && fn.linkage === 'external' && fn.callingConv === 'spir_func') continue;
      fn.removeAttributes(REFERENCED_INDIRECTLY);
      if (!allNeedStack && !fn.hasAttribute(RECURSIVE) && !fn.hasAttribute(FORCED_STACK_CALL))
        fn.removeAttributes(STACK_CALL);
      fn.linkage = 'internal';
      fn.visibility = '';
    }
  }
}
