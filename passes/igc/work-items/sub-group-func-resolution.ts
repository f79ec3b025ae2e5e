/**
 * Turns the sub-group builtins into GenISA intrinsics: ids, shuffles, reductions, scans, barriers and block accesses.
 *   call @__builtin_IB_sub_group_reduce_IAdd_i32(%x)  ->  call @llvm.genx.GenISA.WaveAll.i32(%x, i8 0, i1 true, i32 0)
 *   call @__builtin_IB_get_simd_size()                ->  16, in a kernel that requires that size
 */
import {
  bool,
  Builder,
  type CallInst,
  CFG,
  ConstantInt,
  Diagnostics,
  type Func,
  I1,
  I16,
  I32,
  I8,
  int,
  type Module,
  type ModulePass,
  Origins,
  pass,
  type Type,
  type Value,
  VOID,
} from 'passmill';
import { type Binder, Bindings } from '../image/bindings.ts';
import { callsTo } from '../opencl/support/calls.ts';
import { BufferType, callGenIsa, IgcMetadata, Platform } from '../services/index.ts';
import { bufferBlockAccess, mediaBlockProblem, readTarget } from './block-accesses.ts';

interface Site {
  readonly call: CallInst;
  readonly builder: Builder;
  readonly binder: Binder;
  readonly origins: Origins;
  /** What the builtin's pattern captured. */
  readonly groups: readonly string[];
  /** Of the replacement, which for a read may be that of its only use. */
  readonly type: Type;
}

/** Yields the call's replacement, or nothing after an error. */
type Lowering = (site: Site) => Value | undefined;

/** By their numbers in the intrinsics. */
const OPERATIONS = 'IAdd IMul UMin UMax SMin SMax Or Xor And FAdd FMul FMin FMax'.split(' ');
const NO_HELPER_LANES = int(I32, 0);
const TYPE = '(?:_(?:us|uc|f|h|c|b|df))?';

const COLLECTIVES: Readonly<Record<string, (call: CallInst) => [string, ...Value[]]>> = {
  reduce: () => ['WaveAll', bool(true)],
  scan: () => ['WavePrefix', bool(false), bool(true)],
  clustered_reduce: (call) => ['WaveClustered', call.args[1]],
  clustered_scan: (call) => ['WaveClusteredPrefix', call.args[1]],
};

function collective({ call, builder, groups: [kind, operation] }: Site): Value {
  const [intrinsic, ...settings] = COLLECTIVES[kind](call);
  // The hardware has no operations on single bits.
  const value = call.type === I1 ? builder.resize(call.args[0], I8) : call.args[0];
  const result = callGenIsa(builder, intrinsic, value.type, [
    value,
    int(I8, OPERATIONS.indexOf(operation)),
    ...settings,
    NO_HELPER_LANES,
  ]);
  return call.type === I1 ? builder.resize(result, I1) : result;
}

const exchange =
  (intrinsic: string, name: string, ...extra: Value[]): Lowering =>
  ({ call, builder }) =>
    callGenIsa(builder, intrinsic, call.type, [...call.args, ...extra], name);

@pass({
  name: 'igc-sub-group-func-resolution',
  summary: 'Turn sub-group builtins into GenISA intrinsics',
  inject: [Bindings, IgcMetadata, Platform, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-resource-allocator'],
})
export class SubGroupResolution implements ModulePass {
  constructor(
    private readonly bindings: Bindings,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** By pattern, without `__builtin_IB_`. */
  private lowerings(): Record<string, Lowering> {
    return {
      get_simd_size: ({ call, builder }) => {
        const size = this.requiredSize(call.func!);
        return [8, 16, 32].includes(size) ? int(I32, size) : callGenIsa(builder, 'simdSize', I32, [], 'simdSize');
      },
      get_simd_id: ({ builder }) =>
        builder.resize(callGenIsa(builder, 'simdLaneId', I16, [], 'simdLaneId16'), I32, 'zext', 'simdLaneId'),
      [`simd_shuffle${TYPE}`]: exchange('WaveShuffleIndex', 'simdShuffle', NO_HELPER_LANES),
      [`simd_shuffle_down${TYPE}`]: exchange('simdShuffleDown', 'simdShuffleDown'),
      [`simd_broadcast${TYPE}`]: exchange('WaveBroadcast', 'simdBroadcast', NO_HELPER_LANES),
      [`simd_clustered_broadcast${TYPE}`]: (site) => this.clusteredBroadcast(site),
      [`sub_group_((?:clustered_)?(?:reduce|scan))_\\w*?(${OPERATIONS.join('|')})\\w*`]: collective,
      // It does nothing, but a debugger may stop at it.
      sub_group_barrier: ({ builder }) =>
        callGenIsa(builder, this.metadata.module.compOpt.OptDisable ? 'dummyInst' : 'wavebarrier', VOID, []),
      '(?:cache_controls_)?simd_block_(read|write)\\w*': ({ call, builder, groups: [direction], type }) => {
        this.checkWidth(call, `Block ${direction}s`);
        return bufferBlockAccess(call, builder, type);
      },
      'simd_media_block_(read|write)_\\w+': (site) => {
        const direction = site.groups[0] === 'read' ? 'Read' : 'Write';
        this.checkWidth(site.call, `SIMD Media Block ${direction}`);
        return this.imageBlockAccess(site, `simdMediaBlock${direction}`, site.call.args.slice(2));
      },
      'media_block_(read|write)\\w*': (site) => this.sizedBlockAccess(site),
      media_block_rectangle_read: (site) =>
        this.imageBlockAccess(site, 'MediaBlockRectangleRead', site.call.args.slice(2)),
      get_image_bti: ({ call, builder, binder }) => binder.image(call, 0, builder)?.index,
    };
  }

  runOnModule(module: Module): void {
    const rows = Object.entries(this.lowerings()).map(([name, lower]) => ({
      pattern: new RegExp(`^__builtin_IB_${name}$`),
      lower,
    }));
    const [binder, origins] = [this.bindings.binder(), new Origins(module)];
    for (const call of callsTo(module, new RegExp(rows.map(({ pattern }) => pattern.source).join('|')))) {
      const { name } = call.callee;
      const { pattern, lower } = rows.find((row) => row.pattern.test(name))!;
      const target = /simd_(media_)?block_read/.test(name) ? readTarget(call) : call;
      const groups = pattern.exec(name)!.slice(1);
      const replacement = lower({
        call,
        builder: Builder.before(call).unfolded(),
        binder,
        origins,
        groups,
        type: target.type,
      });
      if (!replacement) continue;
      target.replaceWith(replacement);
      call.erase();
    }
  }

  private requiredSize(fn: Func): number {
    return this.metadata.find(fn)?.requiredSubGroupSize ?? 0;
  }

  private fail(message: string, call: CallInst): undefined {
    this.diagnostics.error(message, call);
    return undefined;
  }

  private checkWidth(call: CallInst, what: string): void {
    const isWide = this.requiredSize(call.func!) === 32 || this.metadata.module.csInfo.forcedSIMDSize === 32;
    if (isWide && this.platform.minSimdWidth < 16) this.fail(`${what} not supported in SIMD32`, call);
  }

  private clusteredBroadcast(site: Site): Value | undefined {
    const { call } = site;
    const variable = ['cluster_size', 'in_cluster_lane'].find(
      (_, index) => !(call.args[index + 1] instanceof ConstantInt),
    );
    if (variable) return this.fail(`${variable} argument in clustered_broadcast must be constant.`, call);
    return exchange('WaveClusteredBroadcast', 'simdClusteredBroadcast', NO_HELPER_LANES)(site);
  }

  private imageBlockAccess(
    { call, builder, binder, type }: Site,
    intrinsic: string,
    rest: readonly Value[],
  ): Value | undefined {
    const image = this.metadata.module.UseBindlessImage ? call.args[0] : binder.image(call, 0, builder)?.index;
    if (!image) return undefined;
    const position = ['xOffset', 'yOffset'].map((name, lane) =>
      builder.extractElement(call.args[1], int(I32, lane), name),
    );
    const isUav = int(I32, Number(binder.bufferTypeOf(call, 0) === BufferType.uav));
    return callGenIsa(builder, intrinsic, type, [image, ...position, isUav, ...rest]);
  }

  private sizedBlockAccess(site: Site): Value | undefined {
    const { call, origins, groups } = site;
    const builtin = `intel_media_block_${groups[0]}`;
    const [width, height] = [2, 3].map((index) => origins.only(call.args[index], call.func!));
    if (!(width instanceof ConstantInt))
      return this.fail(`width argument supplied to ${builtin}*() must be constant.`, call);
    if (!(height instanceof ConstantInt))
      return this.fail(`height argument supplied to ${builtin}*() must be constant.`, call);
    const data = call.args.slice(4);
    const problem = mediaBlockProblem(
      builtin,
      (data[0] ?? call).type,
      width.number,
      height.number,
      this.requiredSize(call.func!),
    );
    if (problem) return this.fail(problem, call);
    const size = [width, height].map(({ number }) => int(I32, number));
    return this.imageBlockAccess(site, data.length ? 'MediaBlockWrite' : 'MediaBlockRead', [...size, ...data]);
  }
}
