/**
 * Answers the work-item functions from implicit arguments.
 *   call @__builtin_IB_get_local_size(i32 1)  ->  extractelement <3 x i32> %localSize, i32 1
 *   call @__builtin_IB_get_local_id_x()       ->  zext i16 %localIdX to i32
 */
import {
  Builder,
  type CallInst,
  CFG,
  Diagnostics,
  Flag,
  type Func,
  I16,
  I32,
  I8,
  int,
  type Module,
  type ModulePass,
  pass,
  type Value,
  VOID,
} from 'passmill';
import { callGenIsa, IgcFunctions, Implicit, ImplicitArgs, Platform } from '../services/index.ts';
import { LOCAL_IDS, workItemCalls } from './builtins.ts';

const LISTED_BY = 'igc-wi-func-analysis';

/** What the hardware puts into r0, the thread's first register. */
const FROM_HEADER: Readonly<Record<string, (r0: Value, call: CallInst, builder: Builder) => Value>> = {
  // X is in dword 1, and Y and Z are in dwords 6 and 7.
  get_group_id(r0, { args: [dimension] }, builder) {
    const isFirst = builder.icmp('eq', dimension, 0, 'cmpDim');
    const distance = builder.select(isFirst, int(I32, 1), int(I32, 5), 'tmpOffsetR0');
    return builder.extractElement(r0, builder.add(dimension, distance, 'offsetR0'), 'groupId');
  },
  get_local_thread_id: (r0, _, builder) =>
    builder.cast('trunc', builder.extractElement(r0, int(I32, 2), 'r0second'), I8, 'localThreadId'),
};

@pass({
  name: 'igc-wi-func-resolution',
  summary: 'Answer work-item functions from implicit arguments',
  inject: [ImplicitArgs, IgcFunctions, Platform, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: [LISTED_BY, 'igc-add-implicit-args'],
})
export class WorkItemResolution implements ModulePass {
  constructor(
    private readonly implicitArgs: ImplicitArgs,
    private readonly functions: IgcFunctions,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    // A function that reads an argument through its intrinsic must pick the one that the kernels were given.
    const hasHeader = module.definitions.some((fn) => this.implicitArgs.has(fn, Implicit.payloadHeader));
    for (const { call, name, id, lane } of workItemCalls(module)) {
      if (name.startsWith('get_region_group') && !this.platform.hasRegionGroups)
        this.diagnostics.error(`${name.slice('get_'.length)} is not supported on this platform!`, call);
      const argument = this.implicitArgs.valueOf(
        call.func!,
        id === Implicit.globalOffset && hasHeader ? Implicit.payloadHeader : id,
        LISTED_BY,
      );
      const builder = Builder.before(call).unfolded();
      const value =
        FROM_HEADER[name]?.(argument, call, builder) ??
        (lane ? builder.extractElement(argument, call.args[0], lane) : argument);
      call.replaceWith(
        call.type.kind === 'int'
          ? builder.resize(value, call.type, 'zext', value.name)
          : builder.reinterpret(value, call.type),
      );
    }
    if (!this.platform.isProductAtLeast('xehpsdv'))
      for (const kernel of this.functions.kernels) this.shareState(kernel);
  }

  /** Tells the functions behind stack calls where to find the implicit arguments and the local ids. */
  private shareState(kernel: Func): void {
    const buffer = this.implicitArgs.find(kernel, Implicit.implicitArgBuffer);
    if (!buffer) return;
    const builder = Builder.atStart(kernel.entry);
    callGenIsa(builder, 'SetImplicitBufferPtr', VOID, [buffer]);
    const ids = builder.alloca(I16, undefined, int(I16, LOCAL_IDS.length));
    LOCAL_IDS.forEach((id, index) => {
      const slot = index ? builder.gep(I16, ids, [index]) : ids;
      builder.store(this.implicitArgs.valueOf(kernel, id, LISTED_BY), slot, { flags: Flag.volatile });
    });
    callGenIsa(builder, 'SetLocalIdBufferPtr', VOID, [ids]);
  }
}
