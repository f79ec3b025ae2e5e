/**
 * The samplers of image reads. Vulkan samples volumes and arrays only through normalized coordinates, so there a
 * sampler that is not normalized is swapped for one that is, and the coordinates are divided by the size.
 */
import {
  Argument,
  type Builder,
  type CallInst,
  errorAt,
  float,
  type GlobalVariable,
  type Module,
  numberOf,
  type Value,
} from 'passmill';
import { samplerBits, SAMPLER_INITIALIZER } from '../opencl/builtins/images.ts';
import { isSpirvCall } from '../spirv/dialect.ts';
import { Dim } from '../spirv/enums.generated.ts';
import { type ImageShape, SAMPLER } from '../spirv/handles.ts';
import { addResource, Space } from '../vulkan/interface.ts';
import { glsl } from '../vulkan/math.ts';
import { reflect, takeDescriptorSet } from './reflection.ts';
import { request } from './requests.ts';

const NORMALIZED = 1;
const LINEAR = 0x20;

export const needsNormalizing = ({ dim, isArrayed }: ImageShape): boolean => dim === Dim.Dim3D || isArrayed;

function literalBits(sampler: Value): number | undefined {
  if (isSpirvCall(sampler, 'ConstantSampler')) return samplerBits(sampler.args.map((arg) => numberOf(arg) ?? 0));
  return sampler.is('call') && sampler.callee.name === SAMPLER_INITIALIZER ? numberOf(sampler.args[0]) : undefined;
}

/** A nearest read aims at the middle of its texel, where the division cannot round it into the next. */
const centred = (b: Builder, at: Value): Value => b.binary('fadd', glsl(b, 'Floor', at), float(at.type, 0.5));

export interface Sampling {
  readonly sampler: Value;
  readonly coordinate: Value;
}

export class Samplers {
  /** The arguments for which the host binds a normalized sampler, and tells what the kernel was given. */
  readonly swapped = new Set<Value>();
  private readonly literals = new Map<number, GlobalVariable>();
  private set: number | undefined;

  constructor(private readonly module: Module) {}

  /** `scaled` divides coordinates by the size of the image. */
  resolve(b: Builder, read: CallInst, shape: ImageShape, given: Sampling, scaled: (at: Value) => Value): Sampling {
    const { sampler, coordinate } = given;
    const bits = literalBits(sampler);
    if (bits !== undefined) {
      if (bits & NORMALIZED || !needsNormalizing(shape)) return { sampler: this.literal(b, bits), coordinate };
      const normalized = scaled(bits & LINEAR ? coordinate : centred(b, coordinate));
      return { sampler: this.literal(b, bits | NORMALIZED), coordinate: normalized };
    }
    if (!(sampler instanceof Argument))
      throw errorAt(read, 'this sampler is neither a constant nor an argument of the kernel');
    if (!this.swapped.has(sampler)) return given;
    const mask = request(b, 'NormalizedSamplerMask', sampler);
    const has = (bit: number): Value => b.icmp('ne', b.and(mask, bit), 0);
    const normalized = scaled(b.select(has(LINEAR), coordinate, centred(b, coordinate)));
    return { sampler, coordinate: b.select(has(NORMALIZED), coordinate, normalized) };
  }

  private literal(b: Builder, bits: number): Value {
    const { module, literals } = this;
    if (!literals.has(bits)) {
      const place = { set: (this.set ??= takeDescriptorSet(module)), binding: literals.size };
      literals.set(bits, addResource(module, `sampler.${bits}`, SAMPLER, Space.uniformConstant, place));
      reflect(module, 'LiteralSampler', place.set, place.binding, bits);
    }
    return b.load(SAMPLER, literals.get(bits)!);
  }
}
