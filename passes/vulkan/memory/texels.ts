/**
 * Turns loads and stores in a texel buffer, which HLSL writes as in any other memory, into image reads and writes.
 * A store to some of a texel's channels reads the others first.
 *
 *   %p = getelementptr <4 x float>, ptr @image, i32 %i   ->   %image = load target("spirv.Image", ...), ptr @image
 *   %v = load <4 x float>, ptr %p                             %v = call @__spirv_ImageRead(%image, i32 %i)
 */
import {
  Builder,
  CFG,
  eraseIfDead,
  errorAt,
  type Func,
  type FunctionPass,
  GlobalVariable,
  I32,
  type Instruction,
  pass,
  type TargetType,
  type Type,
  type Value,
  vectorType,
  type VectorType,
  VOID,
  zero,
} from 'passmill';
import { replaceNamed, spirvCall } from '../../spirv/dialect.ts';
import { Dim, ImageFormat } from '../../spirv/enums.generated.ts';
import { enumerants } from '../../spirv/grammar.ts';
import { isElementCount, Space } from '../interface.ts';
import { type Address, Addresses, variableOf } from './address.ts';

const SAMPLED = 1;

/** A pointer into a texel buffer steps by four channels, however many its format has. */
export const texelOf = (image: Type): VectorType | undefined =>
  image.kind === 'target' && /^spirv\.(Signed)?Image$/.test(image.name) && image.intParams[0] === Dim.Buffer
    ? vectorType(image.typeParams[0], 4)
    : undefined;

function channelCount({ intParams }: TargetType): number {
  const format = intParams[5];
  const name = format === ImageFormat.Unknown ? undefined : enumerants('ImageFormat')!.get(format)?.name;
  return name?.startsWith('R11') ? 3 : (/^[a-z]+/i.exec(name ?? '')?.[0].length ?? 4);
}

function imageAt({ base }: Address): TargetType | undefined {
  const variable = variableOf(base);
  if (!(variable instanceof GlobalVariable) || variable.addressSpace !== Space.uniformConstant) return undefined;
  const { valueType } = variable;
  const type = valueType.kind === 'array' ? valueType.element : valueType;
  return texelOf(type) && (type as TargetType);
}

function lower(inst: Instruction, { base, offset }: Address, imageType: TargetType): Value {
  const b = Builder.before(inst);
  const image = b.load(imageType, base);
  if (!inst.is('load', 'store')) return spirvCall(b, 'ImageQuerySize', I32, [image]);
  const texel = texelOf(imageType)!;
  const { type } = inst.is('load') ? inst : inst.value;
  const size = texel.element.bits / 8;
  const count = type.bits / texel.element.bits;
  const { quotient, remainder } = offset.alignedTo(size).divide(4 * size);
  if (!Number.isInteger(count) || !count || remainder.constant % size || remainder.constant / size + count > 4)
    throw errorAt(inst, `a ${type} is no whole channels of a texel of ${texel.element}`);
  const isFetched = imageType.intParams[4] === SAMPLED;
  const [coordinate, first] = [quotient.emit(b), remainder.emit(b, size)];
  const read = (): Value => spirvCall(b, isFetched ? 'ImageFetch' : 'ImageRead', texel, [image, coordinate]);
  const channels = Array.from({ length: count }, (_, lane) => (lane ? b.add(first, lane) : first));
  if (inst.is('load')) {
    const all = read();
    if (count === 4) return b.reinterpret(all, type);
    const lanes = channels.map((channel) => b.extractElement(all, channel));
    return b.reinterpret(count > 1 ? b.vector(lanes) : lanes[0], type);
  }
  if (isFetched) throw errorAt(inst, 'this texel buffer cannot be written');
  const value = b.reinterpret(inst.operands[0], count > 1 ? vectorType(texel.element, count) : texel.element);
  const merged = (): Value =>
    channels.reduce<Value>(
      (all, channel, lane) => b.insertElement(all, count > 1 ? b.extractElement(value, lane) : value, channel),
      remainder.isZero && count >= channelCount(imageType) ? zero(texel) : read(),
    );
  return spirvCall(b, 'ImageWrite', VOID, [image, coordinate, count === 4 ? value : merged()]);
}

@pass({
  name: 'vulkan-lower-texels',
  summary: 'Turn loads and stores in texel buffers into image reads and writes',
  preserves: [CFG],
  role: 'lowering',
  after: ['vulkan-resolve-pointer-choices'],
})
export class LowerTexels implements FunctionPass {
  run(fn: Func): void {
    if (!fn.module.variables.some(({ addressSpace }) => addressSpace === Space.uniformConstant)) return;
    const addresses = new Addresses(fn.module.dataLayout);
    // A loaded value may be an index in another address, so nothing is replaced until all are lowered.
    const lowered = fn.instructions.flatMap((inst) => {
      const pointer = inst.is('load', 'store') ? inst.pointer : isElementCount(inst) ? inst.operands[0] : undefined;
      const address = pointer && addresses.of(pointer);
      const image = address && imageAt(address);
      return image && inst.type !== image ? [{ inst, pointer, value: lower(inst, address, image) }] : [];
    });
    for (const { inst, value } of lowered) replaceNamed(inst, value);
    eraseIfDead(lowered.map(({ pointer }) => pointer));
  }
}
