/**
 * Has the runtime make each inline sampler of a bindless kernel and pass it as an implicit argument.
 *   call @__bindless_sampler_initializer(i32 17)  ->  the same, with inlineSampler 17 in the function's list
 * With UseBindlessImage, bits that reach a sampling builtin as a bare constant get such an initializer first.
 */
import {
  AddressSpace,
  Builder,
  CFG,
  ConstantInt,
  Diagnostics,
  I32,
  I64,
  I8,
  int,
  type Module,
  type ModulePass,
  numberOf,
  type Origin,
  OriginMapping,
  pass,
  type Value,
} from 'passmill';
import { callersOf, callsTo, reachable } from '../opencl/support/calls.ts';
import { IgcFunctions, IgcMetadata, Implicit, ImplicitArgs } from '../services/index.ts';
import { SAMPLING_BUILTIN } from './image-builtins.ts';
import { decodeSampler } from './inline-samplers.ts';
import {
  BINDLESS_SAMPLER,
  handleAsInteger,
  HandleTracing,
  initializerBits,
  TRANSLATE_SAMPLER,
  untagged,
} from './tracing.ts';

@pass({
  name: 'prepare-inline-sampler-for-bindless',
  summary: 'List an implicit argument for each bindless inline sampler',
  inject: [HandleTracing, IgcMetadata, IgcFunctions, ImplicitArgs, Diagnostics],
  preserves: [CFG],
  role: 'lowering',
  after: ['igc-image-sampler-resolution'],
})
export class PrepareInlineSamplerForBindless implements ModulePass {
  constructor(
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
    private readonly diagnostics: Diagnostics,
  ) {}

  runOnModule(module: Module): void {
    if (this.metadata.module.UseBindlessImage) this.initializeConstants(module);
    for (const call of callsTo(module, BINDLESS_SAMPLER)) {
      const bits = numberOf(call.args[0]);
      if (bits === undefined) {
        this.diagnostics.error(`the argument of ${BINDLESS_SAMPLER} must be a constant`, call);
        continue;
      }
      const needers = reachable([call.func!], (fn) =>
        this.implicitArgs.has(fn, Implicit.inlineSampler, bits) ? [] : callersOf(fn),
      );
      for (const fn of needers) {
        if (!this.implicitArgs.add(fn, Implicit.inlineSampler, bits) || !this.functions.isKernel(fn)) continue;
        const samplers = this.metadata.of(fn).resAllocMD.inlineSamplersMD;
        samplers.push(decodeSampler(bits, module, samplers.length));
      }
    }
  }

  private initializeConstants(module: Module): void {
    const origins = this.tracing.origins({
      seeThrough: (value) => untagged(value) ?? initializerBits(value, TRANSLATE_SAMPLER),
    });
    const type = module.getFunction(BINDLESS_SAMPLER)?.returnType ?? module.pointerTo(I8, AddressSpace.constant);
    const derive = ({ value }: Origin, builder: Builder): Value => {
      const sampler =
        value instanceof ConstantInt ? builder.callNamed(BINDLESS_SAMPLER, type, [int(I32, value.number)]) : value;
      return builder.or(handleAsInteger(sampler, builder), 1);
    };
    const mapping = new OriginMapping(origins, { type: I64, name: 'sampler', derive });
    for (const call of callsTo(module, SAMPLING_BUILTIN)) {
      const sampler = call.args[1];
      const found = origins.of(sampler, call.func!);
      if (
        !found.some(({ value }) => value instanceof ConstantInt) ||
        !this.tracing.check('sampler', call, found, () => true)
      )
        continue;
      const builder = Builder.before(call);
      const handle = mapping.valueFor(sampler, builder);
      call.setOperand(
        1,
        sampler.type.kind === 'int' ? builder.resize(handle, sampler.type) : builder.reinterpret(handle, sampler.type),
      );
    }
  }
}
