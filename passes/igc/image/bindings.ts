import {
  Argument,
  type Builder,
  type CallInst,
  ConstantInt,
  Diagnostics,
  errorAt,
  type Func,
  I32,
  I64,
  int,
  type Origin,
  OriginMapping,
  type Origins,
  service,
  type Value,
} from 'passmill';
import { type ArgAllocation, BUFFER_TYPES, IgcMetadata, ImplicitArgs } from '../services/index.ts';
import { decodeSampler } from './inline-samplers.ts';
import { Extension } from './media.ts';
import { HandleTracing, initializerBits, TRANSLATE_SAMPLER } from './tracing.ts';

export interface Binding {
  /** An i32, which is constant unless the handle is chosen at run time. */
  readonly index: Value;
  readonly bufferType: number;
  readonly isMedia: boolean;
}

/** Finds the places in the binding table of the images and samplers that builtins take. Make one for each run of a pass. */
export class Binder {
  private readonly origins: Origins;
  private readonly mapping: OriginMapping;

  constructor(
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    implicitArgs: ImplicitArgs,
    private readonly diagnostics: Diagnostics,
  ) {
    // The kernel owns the table, so it also numbers the inline samplers of the functions that it calls.
    this.origins = tracing.origins({
      seeThrough: (value) => initializerBits(value, TRANSLATE_SAMPLER),
      liftsConstants: true,
    });
    this.mapping = new OriginMapping(this.origins, {
      type: I32,
      name: 'binding',
      derive: ({ value, func }) =>
        int(
          I32,
          value instanceof ConstantInt
            ? this.inlineSamplerIndex(func, value.number)
            : this.allocationOf(value as Argument).indexType,
        ),
      parameterPosition: (fn) => implicitArgs.explicitCount(fn),
    });
  }

  /** Undefined after an error. */
  image(call: CallInst, operand: number, builder: Builder): Binding | undefined {
    const found = this.origins.of(call.args[operand], call.func!);
    if (!this.tracing.check('image', call, found, (origin) => this.isBound(origin))) return undefined;
    const allocations = found.map(({ value }) => this.allocationOf(value as Argument));
    const types = new Set(allocations.map(({ type }) => BUFFER_TYPES[type]!));
    if (types.size !== 1) {
      this.diagnostics.error(
        types.size ? 'this image is read-only on some paths and writable on others' : 'this image is undefined',
        call,
      );
      return undefined;
    }
    const isMedia = allocations.some(({ extensionType }) => extensionType > Extension.none);
    return { index: this.mapping.valueFor(call.args[operand], builder), bufferType: [...types][0], isMedia };
  }

  /** The index. Undefined after an error. */
  sampler(call: CallInst, operand: number, builder: Builder): Value | undefined {
    const found = this.origins.of(call.args[operand], call.func!);
    const accepts = (origin: Origin): boolean => origin.value instanceof ConstantInt || this.isBound(origin);
    return this.tracing.check('sampler', call, found, accepts)
      ? this.mapping.valueFor(call.args[operand], builder)
      : undefined;
  }

  /** Whether the operand is a handle that the program read from memory, as SYCL's bindless images are. */
  isLoadedHandle(call: CallInst, operand: number): boolean {
    const found = this.origins.of(call.args[operand], call.func!);
    return found.length > 0 && found.every(({ value }) => value.is('load') && value.type === I64);
  }

  /** The type of the surface, if every origin of the operand is a parameter of that type. It reports nothing. */
  bufferTypeOf(call: CallInst, operand: number): number | undefined {
    const types = this.origins
      .of(call.args[operand], call.func!)
      .map(({ value, func }) =>
        value instanceof Argument ? this.metadata.find(func)?.resAllocMD.argAllocMDList[value.index]?.type : undefined,
      );
    return types.every((type) => type === types[0]) ? BUFFER_TYPES[types[0] ?? 0] : undefined;
  }

  private isBound({ value }: Origin): boolean {
    return value instanceof Argument && BUFFER_TYPES[this.allocationOf(value).type] !== undefined;
  }

  private allocationOf({ func, index }: Argument): ArgAllocation {
    const allocation = this.metadata.find(func)?.resAllocMD.argAllocMDList[index];
    if (!allocation)
      throw errorAt(func, `the parameters of @${func.name} have no resources; run igc-resource-allocator first`);
    return allocation;
  }

  /** Inline samplers are numbered after the parameters. */
  private inlineSamplerIndex(kernel: Func, bits: number): number {
    const { inlineSamplersMD: samplers, samplersNumType } = this.metadata.of(kernel).resAllocMD;
    if (!samplers.some(({ m_Value }) => m_Value === bits))
      samplers.push(decodeSampler(bits, kernel.module, samplersNumType + samplers.length));
    return samplers.find(({ m_Value }) => m_Value === bits)!.index;
  }
}

@service({ name: 'igc-bindings', inject: [HandleTracing, IgcMetadata, ImplicitArgs, Diagnostics] })
export class Bindings {
  constructor(
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    private readonly implicitArgs: ImplicitArgs,
    private readonly diagnostics: Diagnostics,
  ) {}

  binder(): Binder {
    return new Binder(this.tracing, this.metadata, this.implicitArgs, this.diagnostics);
  }
}
