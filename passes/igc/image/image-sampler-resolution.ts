/**
 * Takes sampled images apart: each getter becomes the i64 of the image or sampler that went into the pair.
 *   %s = call @__translate_sampler_initializer(i32 16)
 *   %p = call @__spirv_SampledImage(%image, %s)
 *   call i64 @__builtin_IB_get_image(%p)    ->  ptrtoint %image to i64
 *   call i64 @__builtin_IB_get_sampler(%p)  ->  zext i32 16 to i64
 * Where pairs or samplers meet, in a select, phi, stack slot or call, each is resolved and the results meet likewise.
 */
import {
  AddressSpace,
  addressSpaceOf,
  Builder,
  builtinName,
  type CallInst,
  CFG,
  Constant,
  ConstantInt,
  Diagnostics,
  eraseIfDead,
  type Func,
  I64,
  type Instruction,
  type Module,
  type ModulePass,
  type Origin,
  OriginMapping,
  type Origins,
  pass,
  Statistics,
  type Value,
} from 'passmill';
import { callsTo, functionsNamed } from '../opencl/support/calls.ts';
import { IgcMetadata, Regkeys } from '../services/index.ts';
import { surfaceStates } from './bindless.ts';
import { handleAsInteger, HandleTracing, initializerBits, SAMPLED_IMAGE_GETTER, TRANSLATE_SAMPLER } from './tracing.ts';
import { eraseUnusedPairs } from './unused-pairs.ts';

const CONSTRUCTOR = /^(__spirv_|__builtin_spirv_Op)(SampledImage|VmeImageINTEL)([_.]|$)/;

const isConstructor = (fn: Value): boolean => CONSTRUCTOR.test(builtinName(fn.name));
const isPair = (value: Value): value is CallInst =>
  value.is('call') && value.argCount >= 2 && isConstructor(value.callee);
const isInitializer = (value: Value): boolean => initializerBits(value, TRANSLATE_SAMPLER) !== undefined;
/** As in a variable that is cleared before it is set. No getter may run on it. */
const isNull = (value: Value): boolean => value instanceof Constant && value.isZero;

/** Whether the pair goes anywhere but to the getters. */
const travels = (pair: Instruction): boolean =>
  pair.users.some((user) =>
    user.is('call') ? !SAMPLED_IMAGE_GETTER.test(user.callee.name) : !user.isCast() || travels(user),
  );

const endsInPrivateMemory = ({ value, isLost }: Origin): boolean =>
  value.is('load')
    ? [AddressSpace.private, AddressSpace.generic].some((space) => space === addressSpaceOf(value.pointer.type))
    : isLost;

@pass({
  name: 'igc-image-sampler-resolution',
  summary: 'Replace the getters of sampled images by their images and samplers',
  inject: [HandleTracing, IgcMetadata, Regkeys, Diagnostics, Statistics],
  preserves: [CFG],
  role: 'lowering',
})
export class ImageSamplerResolution implements ModulePass {
  private anyPairTravels: boolean | undefined;

  constructor(
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    private readonly regkeys: Regkeys,
    private readonly diagnostics: Diagnostics,
    private readonly statistics: Statistics,
  ) {}

  private get isBindless(): boolean {
    return this.metadata.module.UseBindlessImage;
  }

  runOnModule(module: Module): void {
    const getters = functionsNamed(module, SAMPLED_IMAGE_GETTER);
    if (!getters.length) return;
    const origins = this.tracing.origins({ isOrigin: (value) => isPair(value) || isInitializer(value) });
    if (getters.some((getter) => getter.useCount > getter.callers.length))
      this.makeCallsDirect(module, getters, origins);
    const samplers = this.samplerResolver(origins);
    const resolvers = {
      image: this.pairResolver(
        origins,
        'image',
        (pair, builder) => handleAsInteger(pair.args[0], builder),
        handleAsInteger,
      ),
      sampler: this.pairResolver(origins, 'sampler', samplers, (handle, builder) =>
        this.samplerOfHandle(handle, builder),
      ),
    };
    // Nothing is erased until all tracing is done.
    const resolved = callsTo(module, SAMPLED_IMAGE_GETTER).flatMap((call) => {
      const value = resolvers[call.callee.name.endsWith('image') ? 'image' : 'sampler'](call);
      return value ? [{ call, value: Builder.before(call).resize(value, call.type) }] : [];
    });
    for (const { call, value } of resolved) call.replaceAllUsesWith(value);
    for (const { call } of resolved) call.erase();
    this.statistics.count('getters resolved', resolved.length);
    eraseIfDead(resolved.map(({ call }) => call.args[0]));
    eraseUnusedPairs(
      module.functions.flatMap((fn) => (isConstructor(fn) ? fn.callers.filter(isPair) : [])),
      origins,
    );
  }

  private makeCallsDirect(module: Module, getters: readonly Func[], origins: Origins): void {
    const indirect = module.definitions.flatMap((fn) => fn.all('call').filter((call) => !call.calledFunction));
    for (const call of indirect) {
      const callees = origins.of(call.callee, call.func!);
      const getter = getters.find((fn) => callees.some(({ value }) => value === fn));
      if (!getter) continue;
      if (callees.some(({ value }) => value !== getter) || call.argCount !== 1 || call.type !== getter.returnType) {
        this.diagnostics.error(`cannot resolve a call that may or may not be one to ${getter.name}`, call);
        continue;
      }
      call.setOperand(0, Builder.before(call).reinterpret(call.args[0], getter.args[0].type));
      call.callee = getter;
    }
  }

  private pairResolver(
    origins: Origins,
    name: string,
    ofPair: (pair: CallInst, builder: Builder) => Value,
    ofHandle: (handle: Value, builder: Builder) => Value,
  ): (getter: CallInst) => Value | undefined {
    const derive = ({ value }: Origin, builder: Builder): Value =>
      (isPair(value) ? ofPair : ofHandle)(value as CallInst, builder);
    const mapping = new OriginMapping(origins, { type: I64, name, derive });
    return (getter) => {
      const [handle] = getter.args;
      const found = origins.of(handle, getter.func!);
      const builder = Builder.before(getter).unfolded();
      const mayHidePair = (origin: Origin): boolean => endsInPrivateMemory(origin) && this.pairsTravel(getter.module);
      if (this.isBindless && !found.some((origin) => isPair(origin.value) || mayHidePair(origin)))
        return ofHandle(handle, builder);
      const accepts = (origin: Origin): boolean =>
        this.isBindless ? !mayHidePair(origin) : isPair(origin.value) || (isNull(origin.value) && found.length > 1);
      return this.tracing.check('sampled image', getter, found, accepts)
        ? mapping.valueFor(handle, builder)
        : undefined;
    };
  }

  /** If so, what comes out of memory that cannot be followed may be a pair, and must not be taken for a handle. */
  private pairsTravel(module: Module): boolean {
    return (this.anyPairTravels ??= module.functions.some((fn) => isConstructor(fn) && fn.callers.some(travels)));
  }

  private samplerResolver(origins: Origins): (pair: CallInst, builder: Builder) => Value {
    const plain = (sampler: Value, builder: Builder): Value => this.tag(handleAsInteger(sampler, builder), builder);
    const [pointers, integers] = [false, true].map((constantsAreInline) => {
      const bitsOf = (value: Value): Value | undefined =>
        constantsAreInline && value instanceof ConstantInt ? value : initializerBits(value, TRANSLATE_SAMPLER);
      const derive = ({ value }: Origin, builder: Builder): Value => {
        const bits = bitsOf(value);
        return bits ? builder.unfolded().resize(bits, I64) : plain(value, builder);
      };
      return { bitsOf, mapping: new OriginMapping(origins, { type: I64, name: 'sampler', derive }) };
    });
    return (pair, builder) => {
      const sampler = pair.args.at(-1)!;
      const { bitsOf, mapping } = sampler.type.kind === 'int' ? integers : pointers;
      const found = origins.of(sampler, pair.func!);
      const hasInline = found.some(({ value }) => bitsOf(value));
      return hasInline && this.tracing.check('sampler', pair, found, () => true)
        ? mapping.valueFor(sampler, builder)
        : plain(sampler, builder);
    };
  }

  private samplerOfHandle(handle: Value, builder: Builder): Value {
    const address = handleAsInteger(handle, builder);
    return this.tag(builder.add(address, surfaceStates(2, builder, this.regkeys), 'sampler_offset'), builder);
  }

  private tag(sampler: Value, builder: Builder): Value {
    return this.isBindless ? builder.or(sampler, 1) : sampler;
  }
}
