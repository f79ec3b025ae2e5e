/**
 * Passes each function's need for implicit arguments on to its callers, and sorts the lists.
 *   @helper lists imageWidth of its %image, and @kernel calls it with %a  ->  @kernel lists imageWidth of %a
 * A function that is no kernel drops the arguments that an intrinsic can yield.
 */
import { CFG, Diagnostics, type Func, type Module, type ModulePass, pass } from 'passmill';
import { STACK_CALL } from '../opencl/support/linking.ts';
import {
  type ArgInfo,
  genIsaName,
  IgcFunctions,
  IgcMetadata,
  IMPLICIT_ARGS,
  implicitArgOfIntrinsic,
  ImplicitArgs,
  isResourceQuery,
  isStructPiece,
  Regkeys,
} from '../services/index.ts';
import { ResourceQueries } from './queries.ts';
import { describesOwnParameter } from './add-implicit-args.ts';
import { HandleTracing } from './tracing.ts';

/** By id, except that the pieces of structs come last and in the order of their places. */
function inIgcOrder(a: ArgInfo, b: ArgInfo): number {
  const [first, second] = [a, b].map(({ argId }) => (isStructPiece(argId) ? IMPLICIT_ARGS.length : argId));
  return first - second || a.explicitArgNum - b.explicitArgNum || a.structArgOffset - b.structArgOffset;
}

@pass({
  name: 'igc-callgraphscc-analysis',
  summary: 'List for each function the implicit arguments that its callees need',
  inject: [ImplicitArgs, ResourceQueries, HandleTracing, IgcMetadata, IgcFunctions, Regkeys, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-func-analysis', 'igc-wi-func-analysis'],
})
export class CallGraphAnalysis implements ModulePass {
  constructor(
    private readonly implicitArgs: ImplicitArgs,
    private readonly queries: ResourceQueries,
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly regkeys: Regkeys,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    for (const fn of module.functions) {
      const id = implicitArgOfIntrinsic(genIsaName(fn));
      if (id !== undefined) for (const call of fn.callers) this.implicitArgs.add(call.func!, id);
      if (fn.functionType.variadic && !fn.isDeclaration)
        this.diagnostics.error(`Invalid user defined function being processed: ${fn.name}()`, fn);
    }
    this.propagate(module.definitions);
    for (const fn of module.definitions) {
      const entry = this.metadata.find(fn);
      if (!entry) continue;
      const usesIntrinsics =
        !this.functions.isKernel(fn) &&
        !fn.hasAttribute(STACK_CALL) &&
        this.regkeys.get('EnableImplicitArgAsIntrinsic');
      entry.implicitArgInfoList = entry.implicitArgInfoList
        .filter(({ argId }) => !usesIntrinsics || !IMPLICIT_ARGS[argId]?.intrinsic)
        .sort(inIgcOrder);
    }
  }

  private propagate(definitions: readonly Func[]): void {
    const origins = this.tracing.originsInFunction();
    const pending = definitions.flatMap((fn) =>
      this.implicitArgs.listOf(fn).map(({ argId, explicitArgNum }) => ({ fn, argId, explicitArgNum })),
    );
    for (const { fn, argId, explicitArgNum } of pending) {
      if (describesOwnParameter(argId)) continue;
      for (const call of fn.callers) {
        const caller = call.func!;
        if (isResourceQuery(argId)) {
          for (const { func, index } of this.queries.list(argId, call.args[explicitArgNum], caller, origins))
            pending.push({ fn: func, argId, explicitArgNum: index });
        } else if (this.implicitArgs.add(caller, argId, explicitArgNum))
          pending.push({ fn: caller, argId, explicitArgNum });
      }
    }
  }
}
