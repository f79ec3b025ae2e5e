/**
 * Adds the empty kernel to whose binary the symbol table is attached, if the program needs symbols: for its variables,
 * for function pointers, or for stack calls that several kernels may share.
 *   nothing  ->  define spir_kernel void @Intel_Symbol_Table_Void_Program() { ret void }
 */
import { Builder, functionType, type Module, type ModulePass, pass, VOID } from 'passmill';
import { FunctionKind, IgcFunctions, IgcMetadata, Regkeys } from '../services/index.ts';
import { REFERENCED_INDIRECTLY, STACK_CALL } from './support/linking.ts';

const NAME = 'Intel_Symbol_Table_Void_Program';

@pass({
  name: 'igc-insert-dummy-kernel-for-symbol-table',
  summary: 'Add the kernel that carries the symbol table',
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Regkeys],
})
export class InsertDummyKernel implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    if (!this.regkeys.get('EnableFunctionPointer') || module.getGlobal(NAME) || !this.needsSymbols(module)) return;
    const kernel = module.addFunction(NAME, functionType(VOID, []), { callingConv: 'spir_kernel' });
    Builder.atEnd(kernel.addBlock('entry')).ret();
    this.functions.set(kernel, FunctionKind.kernel);
    this.metadata.of(kernel).functionType = 'KernelFunction';
  }

  private needsSymbols(module: Module): boolean {
    const occurs = (attribute: string): boolean => module.functions.some((fn) => fn.hasAttribute(attribute));
    return (
      this.metadata.module.inlineProgramScopeOffsets.size > 0 ||
      occurs(REFERENCED_INDIRECTLY) ||
      (occurs(STACK_CALL) && this.functions.kernels.length !== 1)
    );
  }
}
