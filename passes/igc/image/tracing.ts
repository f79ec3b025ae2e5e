import {
  AddressSpace,
  Argument,
  Builder,
  Diagnostics,
  type Func,
  GlobalVariable,
  I64,
  Instruction,
  Module,
  numberOf,
  type Origin,
  Origins,
  service,
  type TracingRules,
  type Value,
} from 'passmill';
import { callersOf, reachable } from '../opencl/support/calls.ts';
import { IgcFunctions } from '../services/index.ts';

export const TRANSLATE_SAMPLER = '__translate_sampler_initializer';
export const BINDLESS_SAMPLER = '__bindless_sampler_initializer';
export const SAMPLED_IMAGE_GETTER = /^__builtin_IB_get_(image|sampler)$/;

/** The sampler's bits, if the value is a call to one of the initializers. */
export const initializerBits = (value: Value, ...initializers: readonly string[]): Value | undefined =>
  value.is('call') && initializers.includes(value.callee.name) ? value.args[0] : undefined;

/** Bindless samplers are tagged in their lowest bit. */
export const untagged = (value: Value): Value | undefined =>
  value.is('or') && numberOf(value.right) === 1 ? value.left : undefined;

/** Old front ends keep a sampler's bits in a variable in constant memory, which they do not mark as constant. */
function storedSampler(value: Value): Value | undefined {
  const variable = value.is('load') ? value.pointer : undefined;
  const isFixed = variable instanceof GlobalVariable && variable.addressSpace === AddressSpace.constant;
  return isFixed && variable.valueType === value.type ? variable.initializer : undefined;
}

export function handleAsInteger(handle: Value, builder: Builder): Value {
  if (handle.type.kind === 'int') return builder.resize(handle, I64);
  if (handle.type.kind !== 'target') return builder.reinterpret(handle, I64);
  // No cast takes a target type.
  const slot = Builder.atStart(builder.block.func!.entry).alloca(handle.type);
  builder.store(handle, slot);
  return builder.load(I64, builder.pointerTo(I64, slot));
}

/** Traces images and samplers, and reports those that cannot be traced. */
@service({ name: 'igc-handle-tracing', inject: [Module, IgcFunctions, Diagnostics] })
export class HandleTracing {
  constructor(
    private readonly module: Module,
    private readonly functions: IgcFunctions,
    private readonly diagnostics: Diagnostics,
  ) {}

  origins(rules: TracingRules = {}): Origins {
    return new Origins(this.module, {
      isEntry: (fn) => fn.isKernel || this.functions.isKernel(fn),
      ...rules,
      seeThrough: (value) => storedSampler(value) ?? rules.seeThrough?.(value),
    });
  }

  /** For the integers that builtins take. An inline sampler is traced to its bits, and a parameter is an origin. */
  originsInFunction(): Origins {
    return this.origins({
      isOrigin: (value) => value instanceof Argument && value.type.kind !== 'struct' && value.type.kind !== 'vector',
      seeThrough: (value) => untagged(value) ?? initializerBits(value, TRANSLATE_SAMPLER, BINDLESS_SAMPLER),
    });
  }

  /** Reports the first origin that is lost or not accepted, and returns whether there is none. */
  check(what: string, user: Instruction, origins: readonly Origin[], accepts: (origin: Origin) => boolean): boolean {
    const end = origins.find((origin) => origin.isLost || !accepts(origin))?.value;
    if (!end) return true;
    const isGetter = end.is('call') && SAMPLED_IMAGE_GETTER.test(end.callee.name);
    const place = end instanceof Argument ? `parameter ${end.index} of @${end.func.name}` : `'${String(end).trim()}'`;
    const hint = isGetter ? '; run igc-image-sampler-resolution first' : '';
    this.diagnostics.error(
      `cannot trace the ${what} in ${this.describe(user.func!)}: its trail ends at ${place}${hint}`,
      end instanceof Instruction ? end : user,
    );
    return false;
  }

  private describe(fn: Func): string {
    const kernel = [...reachable([fn], callersOf)].find((caller) => caller.isKernel || this.functions.isKernel(caller));
    return kernel ? `kernel '${kernel.name}'` : `function '${fn.name}'`;
  }
}
