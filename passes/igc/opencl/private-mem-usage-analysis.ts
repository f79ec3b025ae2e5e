/**
 * Lists the implicit arguments through which a function reaches private memory: `r0` always, and `privateBase` if it has
 * an `alloca`, takes a struct, or may get code that emulates `double`. Stack calls make every kernel need it.
 *   %x = alloca i32  ->  the same, and r0 and privateBase in the function's list
 */
import { type Argument, type Module, type ModulePass, pass } from 'passmill';
import { IgcFunctions, Implicit, ImplicitArgs, isUnderStackCall } from '../services/index.ts';
import { Fp64Emulation } from './support/fp64.ts';
import { REFERENCED_INDIRECTLY, STACK_CALL } from './support/linking.ts';
import { passedStruct } from './support/struct-args.ts';

function takesStruct(arg: Argument): boolean {
  const pointee = arg.type.kind === 'pointer' ? arg.type.pointee : undefined;
  return passedStruct(arg) !== undefined || (pointee?.kind === 'struct' && !pointee.opaque);
}

@pass({
  name: 'igc-private-mem-usage-analysis',
  summary: 'List the implicit arguments that private memory needs',
  role: 'lowering',
  inject: [IgcFunctions, ImplicitArgs, Fp64Emulation],
})
export class PrivateMemUsageAnalysis implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
    private readonly emulation: Fp64Emulation,
  ) {}

  runOnModule(module: Module): void {
    const hasStack = module.functions.some(
      (fn) => fn.hasAttribute(STACK_CALL) || fn.hasAttribute(REFERENCED_INDIRECTLY),
    );
    for (const fn of this.functions.all) {
      if (fn.isDeclaration || isUnderStackCall(fn)) continue;
      this.implicitArgs.add(fn, Implicit.r0);
      const ownsStack = hasStack && this.functions.isKernel(fn);
      if (ownsStack || this.emulation.isFull || fn.args.some(takesStruct) || fn.all('alloca').length)
        this.implicitArgs.add(fn, Implicit.privateBase);
    }
  }
}
