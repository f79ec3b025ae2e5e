/**
 * Turns IGC's OpenCL builtins into GenISA and LLVM intrinsics.
 *   call @__builtin_IB_OCL_2d_sample_l(%image, %sampler, %xy, %lod)  ->  call @llvm.genx.GenISA.sampleLptr(...)
 *   call @__builtin_IB_native_sqrtf(%x)                              ->  call @llvm.sqrt.f32(%x)
 * A bound image or sampler is named by its place in the binding table, and a bindless one by its handle.
 */
import {
  attribute,
  AttributeSet,
  bool,
  Builder,
  type CallInst,
  CFG,
  ConstantInt,
  Diagnostics,
  FLOAT,
  type Func,
  I1,
  I32,
  I8,
  int,
  type Module,
  type ModulePass,
  numberOf,
  pass,
  undef,
  type Value,
  vectorType,
  VOID,
  zero,
} from 'passmill';
import { callersOf } from '../opencl/support/calls.ts';
import {
  BINDLESS_INDEX,
  bufferPointer,
  BufferType,
  callGenIsa,
  IgcMetadata,
  Platform,
  resourceSpace,
} from '../services/index.ts';
import { type Binder, Bindings } from './bindings.ts';
import { IMAGE_BUILTINS, type ImageAccess } from './image-builtins.ts';
import { MEDIA_BUILTINS } from './media.ts';
import { QUERY_BUILTIN, queryOf } from './queries.ts';
import { GENISA_BUILTINS, intrinsicFor, LLVM_BUILTINS } from './simple-builtins.ts';

/** Yields the call's replacement, or nothing if the call stays. */
type Lowering = (call: CallInst, builder: Builder, binder: Binder) => Value | undefined;
type Resources = Pick<ImageAccess, 'image' | 'pairedImage' | 'sampler'>;

const FenceScope = { group: 0, gpu: 3 } as const;

function copyMemory(call: CallInst, builder: Builder): Value {
  const [destination, source, size, align] = call.args;
  const pointers = [destination, source].map((pointer) => builder.pointerTo(I8, pointer));
  const copy = builder.intrinsic('memcpy', VOID, [...pointers, size, bool(false)]);
  const aligned = AttributeSet.of(attribute('align', numberOf(align) || 1));
  copy.attributes = copy.attributes.withParam(0, aligned).withParam(1, aligned);
  return copy;
}

/** Older libraries leave out the last two arguments: whether to evict the first-level cache, and the scope. */
function fence({ args }: CallInst, builder: Builder): Value {
  const evicts = args[7] ?? bool(false);
  const scope = args[8] ?? (numberOf(args[5]) === 0 ? int(I32, FenceScope.group) : int(I32, FenceScope.gpu));
  return callGenIsa(builder, 'memoryfence', VOID, [...args.slice(0, 7), evicts, scope]);
}

function ballot(call: CallInst, builder: Builder): Value {
  const [predicate, ...clusterSize] = call.args;
  const intrinsic = clusterSize.length ? 'WaveClusteredBallot' : 'WaveBallot';
  return callGenIsa(
    builder,
    intrinsic,
    call.type,
    [builder.resize(predicate, I1), ...clusterSize, int(I32, 0)],
    call.name,
  );
}

const SPECIAL_BUILTINS: readonly (readonly [RegExp, Lowering])[] = [
  [/^__builtin_IB_memcpy_(\w+_to_private|private_to_\w+)$/, copyMemory],
  [/^__builtin_IB_memfence$/, fence],
  [/^__builtin_IB_(clustered_)?WaveBallot$/, ballot],
  [/^__devicelib_exit$/, (_, builder) => callGenIsa(builder, 'thread.exit', VOID, [])],
];

function bindlessPointer(builder: Builder, handle: Value, bufferType: number, name: string): Value {
  return builder.reinterpret(handle, builder.module.pointerTo(FLOAT, resourceSpace(bufferType, BINDLESS_INDEX)), name);
}

@pass({
  name: 'igc-conv-ocl-to-common',
  summary: "Turn IGC's OpenCL builtins into GenISA and LLVM intrinsics",
  inject: [Bindings, IgcMetadata, Platform, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-sampler-resolution', 'igc-resource-allocator', 'resolve-inline-sampler-for-bindless'],
})
export class BuiltinsConverter implements ModulePass {
  constructor(
    private readonly bindings: Bindings,
    private readonly metadata: IgcMetadata,
    private readonly platform: Platform,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    const lowerings = new Map<Value, Lowering>();
    for (const fn of module.functions) {
      const lowering = fn.isDeclaration && fn.name.startsWith('__') ? this.loweringOf(fn) : undefined;
      if (lowering) lowerings.set(fn, lowering);
    }
    const holders = new Set([...lowerings.keys()].flatMap((fn) => callersOf(fn as Func)));
    const binder = this.bindings.binder();
    for (const call of module.definitions.flatMap((fn) => (holders.has(fn) ? fn.all('call') : []))) {
      const replacement = lowerings.get(call.callee)?.(call, Builder.before(call).unfolded(), binder);
      if (replacement) call.replaceWith(replacement);
    }
  }

  private loweringOf({ name }: Func): Lowering | undefined {
    const llvm = intrinsicFor(name, LLVM_BUILTINS);
    if (llvm)
      return (call, builder) => builder.intrinsic(llvm, call.type, call.args, { name: call.name, flags: call.flags });
    const genIsa = intrinsicFor(name, GENISA_BUILTINS);
    if (genIsa) return (call, builder) => callGenIsa(builder, genIsa, call.type, call.args, call.name);
    const [pattern, lower] = IMAGE_BUILTINS.find(([builtin]) => builtin.test(name)) ?? [];
    if (pattern && lower) {
      const [, shape] = pattern.exec(name)!;
      const { hasFullTypedReads } = this.platform;
      return (call, builder, binder) => {
        const isBindless = this.metadata.module.UseBindlessImage || binder.isLoadedHandle(call, 0);
        const resources = isBindless ? this.bindless(call, builder) : this.bound(call, builder, binder);
        return resources && lower({ call, builder, shape, hasFullTypedReads, ...resources });
      };
    }
    if (QUERY_BUILTIN.test(name)) return (call, builder) => this.readSize(call, builder);
    if (name.startsWith('__builtin_IB_vme_send_'))
      return (call, builder, binder) => this.estimateMotion(call, builder, binder);
    return SPECIAL_BUILTINS.find(([builtin]) => builtin.test(name))?.[1];
  }

  private bindless(call: CallInst, builder: Builder): Resources {
    return {
      image: () => bindlessPointer(builder, call.args[0], BufferType.bindless, 'bindless_img'),
      pairedImage: () => undef(builder.module.pointerTo(FLOAT, resourceSpace(BufferType.resource, BINDLESS_INDEX))),
      sampler: () => bindlessPointer(builder, call.args[1], BufferType.bindlessSampler, 'bindless_sampler'),
    };
  }

  private bound(call: CallInst, builder: Builder, binder: Binder): Resources | undefined {
    const { module } = builder;
    const image = binder.image(call, 0, builder);
    const sampler = call.callee.name.includes('_sample_') ? binder.sampler(call, 1, builder) : int(I32, 0);
    if (image?.isMedia) this.diagnostics.error('Inconsistent use of image!', call);
    if (!image || image.isMedia || !sampler) return undefined;
    return {
      image: () => bufferPointer(builder, image.bufferType, image.index, call.name),
      pairedImage: () => undef(module.pointerTo(FLOAT, resourceSpace(BufferType.resource, image.index))),
      sampler: () =>
        sampler instanceof ConstantInt
          ? zero(module.pointerTo(I32, resourceSpace(BufferType.sampler, sampler)))
          : bufferPointer(builder, BufferType.sampler, sampler),
    };
  }

  /** A bindless image's sizes are in its surface state. Other queries are igc-image-func-resolution's. */
  private readSize(call: CallInst, builder: Builder): Value | undefined {
    const { lane } = queryOf(call);
    if (lane === undefined || !this.metadata.module.UseBindlessImage) return undefined;
    const sizes = callGenIsa(builder, 'resinfoptr', vectorType(I32, 4), [
      this.bindless(call, builder).image(),
      int(I32, 0),
    ]);
    return builder.extractElement(sizes, int(I32, lane));
  }

  /** The images become their indices. The newer builtins also take a sampler, which the runtime supplies itself. */
  private estimateMotion(call: CallInst, builder: Builder, binder: Binder): Value | undefined {
    const { name } = call.callee;
    const builtin = MEDIA_BUILTINS.find((row) => row.name.test(name));
    if (!builtin) return undefined;
    const args = call.args
      .map((arg, index) => (builtin.images.includes(index) ? binder.image(call, index, builder)?.index : arg))
      .filter((_, index) => index !== builtin.sampler);
    if (!args.every((arg) => arg !== undefined)) return undefined;
    if (builtin.sampler) this.metadata.of(call.func!).hasInlineVmeSamplers = true;
    const [, stage] = /vme_send_(...)/.exec(name)!;
    return callGenIsa(builder, `vmeSend${stage.toUpperCase()}${builtin.sampler ? 2 : ''}`, call.type, args, call.name);
  }
}
