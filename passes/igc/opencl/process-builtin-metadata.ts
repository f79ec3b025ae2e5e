/**
 * Enters the functions that were not inlined in `!igc.functions` and `!IGCMetadata`, as user functions with the names
 * and types of their parameters. Every definition becomes `convergent`.
 *   define void @helper(i32 %n)  ->  !{ptr @helper, !{!{!"function_type", i32 2}}}
 */
import { type Module, type ModulePass, pass } from 'passmill';
import { FunctionKind, IgcFunctions, IgcMetadata, Regkeys } from '../services/index.ts';
import { FunctionControl } from './support/linking.ts';

@pass({
  name: 'igc-process-builtin-metaData',
  summary: "Enter the remaining functions in IGC's tables",
  role: 'lowering',
  inject: [IgcFunctions, IgcMetadata, Regkeys],
})
export class ProcessBuiltinMetadata implements ModulePass {
  constructor(
    private readonly functions: IgcFunctions,
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    if (this.regkeys.get('FunctionControl') === FunctionControl.inline) return;
    this.functions.beginChange();
    for (const fn of module.definitions) {
      fn.addAttributes('convergent');
      if (this.functions.isKernel(fn) || (this.functions.has(fn) && this.metadata.find(fn))) continue;
      this.functions.set(fn, FunctionKind.user);
      const entry = this.metadata.of(fn);
      entry.functionType = 'UserFunction';
      entry.m_OpenCLArgNames = fn.args.map(({ name }) => name);
      entry.m_OpenCLArgAccessQualifiers = fn.args.map(() => 'none');
      entry.m_OpenCLArgBaseTypes = fn.args.map(({ type }) => String(type));
    }
  }
}
