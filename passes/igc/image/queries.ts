/** The builtins that ask for a property of an image or sampler. */
import {
  Argument,
  type Builder,
  type CallInst,
  ConstantInt,
  type Func,
  I32,
  type Instruction,
  int,
  type Module,
  type Origin,
  OriginMapping,
  type Origins,
  service,
  type Value,
} from 'passmill';
import { callsTo } from '../opencl/support/calls.ts';
import {
  IgcFunctions,
  IgcMetadata,
  Implicit,
  IMPLICIT_ARGS,
  ImplicitArgs,
  type InlineSampler,
  isStructPiece,
} from '../services/index.ts';
import { decodeSampler, needsSnapping } from './inline-samplers.ts';
import { HandleTracing } from './tracing.ts';

export interface Query {
  /** The implicit argument that answers it. */
  readonly id: number;
  /** Where a bindless image keeps the answer, and the size of that field. */
  readonly field?: readonly [offset: number, size: number];
  /** The lane of `resinfoptr` that has the answer. */
  readonly lane?: number;
}

const PREFIX = '__builtin_IB_';

const QUERIES: Readonly<Record<string, Query>> = {
  get_image_width: { id: Implicit.imageWidth, field: [8, 8], lane: 0 },
  get_image_height: { id: Implicit.imageHeight, field: [16, 8], lane: 1 },
  get_image_depth: { id: Implicit.imageDepth, field: [24, 8], lane: 2 },
  get_image1d_array_size: { id: Implicit.imageArraySize, field: [32, 8], lane: 1 },
  get_image2d_array_size: { id: Implicit.imageArraySize, field: [32, 8], lane: 2 },
  get_image_array_size: { id: Implicit.imageArraySize, field: [32, 8] },
  get_image_num_samples: { id: Implicit.imageSamples, field: [40, 4] },
  get_image_channel_data_type: { id: Implicit.imageDataType, field: [44, 4] },
  get_image_channel_order: { id: Implicit.imageOrder, field: [48, 4] },
  get_image_num_mip_levels: { id: Implicit.imageMipLevels, field: [52, 4] },
  get_address_mode: { id: Implicit.samplerAddress },
  is_normalized_coords: { id: Implicit.samplerNormalized },
  get_snap_wa_reqd: { id: Implicit.samplerSnap },
};

const INLINE_ANSWERS: Readonly<Record<number, (sampler: InlineSampler) => number>> = {
  [Implicit.samplerAddress]: (sampler) => sampler.addressMode,
  [Implicit.samplerNormalized]: (sampler) => sampler.NormalizedCoords,
  [Implicit.samplerSnap]: (sampler) => (needsSnapping(sampler) ? -1 : 0),
};

export const QUERY_BUILTIN = new RegExp(`^${PREFIX}(${Object.keys(QUERIES).join('|')})$`);
export const queryOf = (call: CallInst): Query => QUERIES[call.callee.name.slice(PREFIX.length)];

export const queryCalls = (module: Module): { call: CallInst; query: Query }[] =>
  callsTo(module, QUERY_BUILTIN).map((call) => ({ call, query: queryOf(call) }));

/** Answers a query about a handle from the implicit arguments and inline samplers that it may stand for. */
export type Answerer = (id: number, handle: Value, user: Instruction, builder: Builder) => Value | undefined;

@service({ name: 'igc-resource-queries', inject: [HandleTracing, IgcMetadata, IgcFunctions, ImplicitArgs] })
export class ResourceQueries {
  constructor(
    private readonly tracing: HandleTracing,
    private readonly metadata: IgcMetadata,
    private readonly functions: IgcFunctions,
    private readonly implicitArgs: ImplicitArgs,
  ) {}

  /** Handles from SPV_INTEL_bindless_images are only known at run time, and that extension does without snapping. */
  isWaived(id: number): boolean {
    return id === Implicit.samplerSnap && this.metadata.module.extensions.spvINTELBindlessImages;
  }

  /** Lists the query for each parameter that the handle may be, and returns the parameters for which that is new. */
  list(id: number, handle: Value, fn: Func, origins: Origins): Argument[] {
    return origins
      .of(handle, fn)
      .flatMap(({ value, isLost }) => (!isLost && this.isResource(value) ? [value] : []))
      .filter((parameter) => this.implicitArgs.add(parameter.func, id, parameter.index));
  }

  /** For use once the implicit arguments are parameters. `listedBy` names the pass that should have listed them. */
  answerer(listedBy: string): Answerer {
    const origins = this.tracing.originsInFunction();
    const mappings = new Map<number, OriginMapping>();
    return (id, handle, user, builder) => {
      const ofInline = INLINE_ANSWERS[id] as (typeof INLINE_ANSWERS)[number] | undefined;
      const accepts = ({ value }: Origin): boolean =>
        this.isResource(value) || (!!ofInline && this.inlineBits(value) !== undefined);
      if (!this.tracing.check(ofInline ? 'sampler' : 'image', user, origins.of(handle, user.func!), accepts))
        return undefined;
      const derive = ({ value, func }: Origin): Value => {
        const bits = ofInline && this.inlineBits(value);
        if (bits === undefined) return this.implicitArgs.valueOf(func, id, listedBy, (value as Argument).index);
        const listed = this.metadata
          .find(func)
          ?.resAllocMD.inlineSamplersMD.find((sampler) => sampler.m_Value === bits);
        return int(I32, ofInline!(listed ?? decodeSampler(bits, func.module)));
      };
      const parameterPosition = (fn: Func): number => this.implicitArgs.explicitCount(fn);
      if (!mappings.has(id))
        mappings.set(
          id,
          new OriginMapping(origins, { type: I32, name: IMPLICIT_ARGS[id].name, derive, parameterPosition }),
        );
      return mappings.get(id)!.valueFor(handle, builder);
    };
  }

  /** A bindless inline sampler is an implicit argument, whose entry holds its bits. */
  private inlineBits(value: Value): number | undefined {
    if (value instanceof ConstantInt) return value.number;
    const bits = value instanceof Argument ? this.implicitArgs.infoOf(value)?.explicitArgNum : undefined;
    return bits === undefined || bits < 0 || isStructPiece(this.implicitArgs.infoOf(value as Argument)!.argId)
      ? undefined
      : bits;
  }

  /** A kernel's parameter that may be declared as an image or sampler, or any parameter that callers fill in. */
  private isResource(value: Value): value is Argument {
    if (!(value instanceof Argument)) return false;
    if (value.func.isUsed && !this.functions.isKernel(value.func)) return true;
    const declared = this.metadata.find(value.func)?.m_OpenCLArgBaseTypes ?? [];
    return !declared.length || /^(bindless_)?(image|sampler)/.test(declared[value.index] ?? '');
  }
}
