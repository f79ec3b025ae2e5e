/**
 * Lists the implicit arguments that work-item functions need. Every kernel gets the thread's header, r0.
 *   call @__builtin_IB_get_local_id_x()  ->  the same, and localIdX, localIdY and localIdZ in the function's list
 */
import { CFG, Func, InlineAsm, type Module, type ModulePass, pass } from 'passmill';
import { STACK_CALL } from '../opencl/support/linking.ts';
import { Driver, IgcFunctions, Implicit, ImplicitArgs, Platform, Regkeys } from '../services/index.ts';
import { LOCAL_IDS, WORK_ITEM_BUILTINS, workItemCalls } from './builtins.ts';

const makesStackCalls = (fn: Func): boolean =>
  fn
    .all('call')
    .some(({ callee }) => (callee instanceof Func ? callee.hasAttribute(STACK_CALL) : !(callee instanceof InlineAsm)));

@pass({
  name: 'igc-wi-func-analysis',
  summary: 'List the implicit arguments that work-item functions need',
  inject: [ImplicitArgs, IgcFunctions, Platform, Driver, Regkeys],
  preserves: [CFG],
  role: 'lowering',
})
export class WorkItemAnalysis implements ModulePass {
  constructor(
    private readonly implicitArgs: ImplicitArgs,
    private readonly functions: IgcFunctions,
    private readonly platform: Platform,
    private readonly driver: Driver,
    private readonly regkeys: Regkeys,
  ) {}

  runOnModule(module: Module): void {
    const needs = new Map(module.definitions.map((fn) => [fn, new Set<number>()]));
    for (const { call, id } of workItemCalls(module))
      for (const needed of LOCAL_IDS.includes(id) ? LOCAL_IDS : [id]) needs.get(call.func!)!.add(needed);
    const order = Object.values(WORK_ITEM_BUILTINS).map(({ id }) => id);
    for (const [fn, needed] of needs) {
      for (const id of [...this.alwaysPassed(fn), ...order.filter((each) => needed.has(each))])
        this.implicitArgs.add(fn, id === Implicit.globalOffset && !this.hasShortHeader ? Implicit.payloadHeader : id);
    }
  }

  /** The global offset is passed alone, and not as the start of the old payload header. */
  private get hasShortHeader(): boolean {
    const setting = this.regkeys.get('ShortImplicitPayloadHeader');
    return setting === 0 || setting === 1 ? setting === 1 : this.platform.isCoreAtLeast('xe-hp');
  }

  private alwaysPassed(fn: Func): number[] {
    if (!this.functions.isKernel(fn)) return [];
    // On older hardware, functions behind a stack call find all this in memory that the kernel fills.
    const sharesState =
      !this.platform.isProductAtLeast('xehpsdv') && this.regkeys.get('EnableGlobalStateBuffer') && makesStackCalls(fn);
    return [
      Implicit.r0,
      ...(this.driver.isOpenCl ? [] : [Implicit.globalOffset]),
      ...(sharesState ? [Implicit.implicitArgBuffer, ...LOCAL_IDS] : []),
    ];
  }
}
