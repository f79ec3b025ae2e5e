/**
 * Appends a parameter for each implicit argument in a function's list, and has its callers pass theirs on.
 *   define @kernel(%image)  ->  define @kernel(%image, <8 x i32> %r0, i32 %imageWidth)
 * A kernel's buffers first get their offsets listed, where the build options ask for that.
 */
import {
  Builder,
  type CallInst,
  CFG,
  Diagnostics,
  errorAt,
  type Func,
  insertParameter,
  type Module,
  type ModulePass,
  pass,
  type Value,
} from 'passmill';
import { REFERENCED_INDIRECTLY, STACK_CALL } from '../opencl/support/linking.ts';
import { calleesOf, reachable } from '../opencl/support/calls.ts';
import {
  type ArgInfo,
  IgcFunctions,
  IgcMetadata,
  IgcMode,
  Implicit,
  IMPLICIT_ARGS,
  ImplicitArgs,
  implicitArgType,
  isResourceQuery,
  isStateless,
  isStructPiece,
  Regkeys,
} from '../services/index.ts';
import { resourceOf } from './parameters.ts';
import { type Answerer, ResourceQueries } from './queries.ts';

const LISTED_BY = 'igc-callgraphscc-analysis';
const SYMBOL_TABLE_KERNEL = 'Intel_Symbol_Table_Void_Program';

/** Only the runtime can supply such an argument, so only a kernel can have it. */
export const describesOwnParameter = (id: number): boolean =>
  isStructPiece(id) || id === Implicit.bufferOffset || id === Implicit.bindlessOffset || id === Implicit.bufferSize;

@pass({
  name: 'igc-add-implicit-args',
  summary: 'Turn the listed implicit arguments into parameters',
  inject: [ImplicitArgs, ResourceQueries, IgcMetadata, IgcFunctions, Regkeys, IgcMode, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-func-analysis', 'igc-wi-func-analysis', LISTED_BY, 'prepare-inline-sampler-for-bindless'],
})
export class AddImplicitArgs implements ModulePass {
  constructor(
    private readonly implicitArgs: ImplicitArgs,
    private readonly queries: ResourceQueries,
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly regkeys: Regkeys,
    private readonly mode: IgcMode,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    const stackCalled = module.definitions.filter(
      (fn) => fn.hasAttribute(STACK_CALL) || fn.hasAttribute(REFERENCED_INDIRECTLY),
    );
    const unreachable = reachable(stackCalled, calleesOf);
    const extended = module.definitions.filter((fn) => {
      if (!unreachable.has(fn) && fn.name !== SYMBOL_TABLE_KERNEL) return this.addParameters(fn);
      this.metadata.find(fn)?.implicitArgInfoList.splice(0);
      return false;
    });
    const answer = this.queries.answerer(LISTED_BY);
    for (const fn of extended) {
      for (const call of fn.callers) {
        this.implicitArgs.listOf(fn).forEach((info, index) => {
          const value = this.argumentFor(call, info, answer);
          if (value) call.setOperand(this.implicitArgs.explicitCount(fn) + index, value);
        });
      }
    }
  }

  private addParameters(fn: Func): boolean {
    // A second run has nothing to do.
    if (!this.mode.isIgcOpt && this.implicitArgs.listOf(fn).length && this.implicitArgs.areAdded(fn)) return false;
    if (this.functions.isKernel(fn)) this.listBufferOffsets(fn);
    const list = this.implicitArgs.listOf(fn);
    if (
      list.length &&
      !this.functions.isKernel(fn) &&
      fn.useCount > fn.callers.filter((call) => call.calledFunction).length
    )
      this.diagnostics.error(`@${fn.name} needs implicit arguments, which a call through its address cannot pass`, fn);
    for (const { argId } of list) {
      if (!(argId in IMPLICIT_ARGS)) throw errorAt(fn, `@${fn.name} lists the unknown implicit argument ${argId}`);
      insertParameter(fn, fn.args.length, implicitArgType(fn.module, argId), IMPLICIT_ARGS[argId].name);
    }
    return list.length > 0;
  }

  private listBufferOffsets(kernel: Func): void {
    const { compOpt } = this.metadata.module;
    const entry = this.metadata.find(kernel);
    const buffers = kernel.args
      .filter((arg) => isStateless(arg.type) && !resourceOf(arg, entry))
      .map((arg) => arg.index);
    const hasOffsets = compOpt.HasBufferOffsetArg || this.regkeys.get('EnableSupportBufferOffset');
    if (hasOffsets && !this.regkeys.get('SToSProducesPositivePointer'))
      for (const index of buffers) this.implicitArgs.add(kernel, Implicit.bufferOffset, index);
    if (!compOpt.UseBindlessMode || compOpt.UseLegacyBindlessMode) return;
    const bases = this.implicitArgs
      .listOf(kernel)
      .flatMap(({ argId }, index) =>
        argId === Implicit.constantBase || argId === Implicit.globalBase ? [kernel.args.length + index] : [],
      );
    for (const index of [...buffers, ...bases]) this.implicitArgs.add(kernel, Implicit.bindlessOffset, index);
  }

  private argumentFor(call: CallInst, { argId, explicitArgNum }: ArgInfo, answer: Answerer): Value | undefined {
    if (isResourceQuery(argId)) return answer(argId, call.args[explicitArgNum], call, Builder.before(call));
    if (describesOwnParameter(argId))
      throw errorAt(
        call,
        `a call cannot supply the implicit argument '${IMPLICIT_ARGS[argId].name}'; run igc-kernel-function-cloning first`,
      );
    return this.implicitArgs.valueOf(call.func!, argId, LISTED_BY, explicitArgNum < 0 ? undefined : explicitArgNum);
  }
}
