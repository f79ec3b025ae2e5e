/** The rules on images, their coordinates and their image operands. Operand 1 is always the image. */
import { AccessQualifier, Dim, ImageOperands, Op } from '../../../passes/spirv/enums.generated.ts';
import { enumerants, enumerantsIn } from '../../../passes/spirv/grammar.ts';
import type { Shape, Subject, Trait } from './shape.ts';

const STORAGE_IMAGE = 2;
const HAS_EXPLICIT_LOD = [Op.ImageSampleExplicitLod, Op.ImageSampleDrefExplicitLod];
const IS_INTEGRAL = [Op.ImageFetch, Op.ImageRead, Op.ImageWrite];

class Image {
  readonly texel: Shape;
  readonly dim: Dim;
  readonly isArrayed: boolean;
  readonly isMultisampled: boolean;
  readonly sampled: number;
  readonly access: AccessQualifier | undefined;

  constructor({ shapes: [, shape] }: Subject) {
    const image = shape.is(Op.TypeSampledImage) ? shape.part(0) : shape;
    const [, dim, , arrayed, multisampled, sampled, , access] = image.type!.operands;
    this.texel = image.part(0);
    [this.dim, this.sampled, this.access] = [dim, sampled, access];
    [this.isArrayed, this.isMultisampled] = [Boolean(arrayed), Boolean(multisampled)];
  }

  get hasLevels(): boolean {
    return this.dim <= Dim.Cube && !this.isMultisampled;
  }

  /** How many components address a texel within a layer. */
  get planeSize(): number {
    return this.dim === Dim.Dim1D || this.dim === Dim.Buffer
      ? 1
      : this.dim === Dim.Dim3D || this.dim === Dim.Cube
        ? 3
        : 2;
  }
}

const ofImage =
  (text: string, holds: (image: Image, subject: Subject) => boolean): Trait =>
  (_, subject) =>
    !holds(new Image(subject), subject) && text;

function imageOperandFault(bit: ImageOperands, values: readonly Shape[], subject: Subject): string | undefined {
  const image = new Image(subject);
  const isIntegral = IS_INTEGRAL.includes(subject.op);
  const isExplicit = HAS_EXPLICIT_LOD.includes(subject.op);
  const takes = (op: Op, lanes: number): string | undefined =>
    values.every(({ scalar, bits, lanes: own }) => scalar?.op === op && bits === 32 && own === lanes)
      ? undefined
      : `takes ${lanes > 1 ? `vectors of ${lanes} ` : ''}${op === Op.TypeInt ? 'i32' : 'float'}, not ${values.join(' and ')}`;
  if (
    bit & (ImageOperands.Bias | ImageOperands.Lod | ImageOperands.Grad | ImageOperands.MinLod) &&
    !(bit === ImageOperands.Grad ? !image.isMultisampled : image.hasLevels)
  )
    return 'needs an image with levels';
  switch (bit) {
    case ImageOperands.Lod:
      if (!isIntegral && !isExplicit) break;
      return takes(isIntegral ? Op.TypeInt : Op.TypeFloat, 1);
    case ImageOperands.Grad:
      if (!isExplicit) break;
      return takes(Op.TypeFloat, image.planeSize);
    case ImageOperands.Bias:
    case ImageOperands.MinLod:
      if (isIntegral || (isExplicit && bit === ImageOperands.Bias)) break;
      return takes(Op.TypeFloat, 1);
    case ImageOperands.ConstOffset:
    case ImageOperands.Offset:
      if (image.dim === Dim.Cube || (subject.isKernel && subject.op !== Op.ImageFetch)) break;
      return bit === ImageOperands.Offset || values[0].isConstant
        ? takes(Op.TypeInt, image.planeSize)
        : 'takes a constant';
    case ImageOperands.Sample:
      return isIntegral && image.isMultisampled ? takes(Op.TypeInt, 1) : 'needs a multisampled image';
    case ImageOperands.SignExtend:
    case ImageOperands.ZeroExtend:
      return subject.shapes[subject.op === Op.ImageWrite ? 3 : 0].scalar?.op === Op.TypeInt
        ? undefined
        : 'needs integer texels';
    case ImageOperands.Nontemporal:
    case ImageOperands.None:
      return undefined;
  }
  return 'this instruction cannot have';
}

/** On the image, since the mask at `other` may be absent. */
const imageOperands: Trait = (_, subject, __, other) => {
  const mask = subject.words[other] ?? 0;
  const count = (bits: number): number =>
    enumerantsIn(enumerants('ImageOperands')!, mask & bits)!.filter(({ value }) => value).length;
  const isExplicit = HAS_EXPLICIT_LOD.includes(subject.op);
  if (new Image(subject).isMultisampled && !(mask & ImageOperands.Sample))
    return 'come with a Sample operand, being multisampled';
  if (
    count(ImageOperands.Bias | ImageOperands.Lod | ImageOperands.Grad) > 1 ||
    (isExplicit && !(mask & (ImageOperands.Lod | ImageOperands.Grad)))
  )
    return 'come with one of Lod and Grad';
  if (
    count(ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets) > 1 ||
    count(ImageOperands.SignExtend | ImageOperands.ZeroExtend) > 1 ||
    count(ImageOperands.Lod | ImageOperands.MinLod) > 1
  )
    return 'not come with image operands that exclude each other';
  let next = other + 1;
  for (const { name, value, operands } of enumerantsIn(enumerants('ImageOperands')!, mask)!) {
    const fault = imageOperandFault(value, subject.shapes.slice(next, (next += operands.length)), subject);
    if (fault) return `not come with this ${name} operand, which ${fault}`;
  }
  return undefined;
};

export const IMAGE_TRAITS: Readonly<Record<string, Trait>> = {
  imageOperands,
  leveled: ofImage('have levels', (image) => image.hasLevels),
  unleveled: ofImage(
    'be a buffer, multisampled or not for sampling',
    (image) => !image.hasLevels || image.sampled !== 1,
  ),
  multisampled: ofImage('be a multisampled 2D image', (image) => image.isMultisampled && image.dim === Dim.Dim2D),
  samplable: ofImage(
    'be an image that can be sampled',
    ({ sampled, dim, isMultisampled }) => sampled !== STORAGE_IMAGE && dim <= Dim.Rect && !isMultisampled,
  ),
  fetchable: ofImage('be a sampled image that is no cube', ({ sampled, dim }) => sampled === 1 && dim !== Dim.Cube),
  storable: ofImage('not be an image for sampling only', ({ sampled, dim }) => sampled !== 1 && dim <= Dim.Buffer),
  gatherable: ofImage('be a 2D or cube image', ({ dim }) => dim === Dim.Dim2D || dim === Dim.Cube || dim === Dim.Rect),
  texels: (shape, subject) => {
    const { texel } = new Image(subject);
    return !texel.is(Op.TypeVoid) && !shape.component.equals(texel) && `have the image's components (${texel})`;
  },
  coordinate: (shape, subject) => {
    const { planeSize, isArrayed, dim } = new Image(subject);
    const isLayered = isArrayed && !(dim === Dim.Cube && IS_INTEGRAL.includes(subject.op));
    const least = planeSize + Number(isLayered);
    if (!subject.isKernel && !IS_INTEGRAL.includes(subject.op) && shape.scalar?.op !== Op.TypeFloat) return 'be floats';
    return shape.lanes < least && `have at least ${least} components`;
  },
  extent: (shape, subject) => {
    const { planeSize, isArrayed, dim } = new Image(subject);
    const lanes = (dim === Dim.Cube ? 2 : planeSize) + Number(isArrayed);
    return shape.lanes !== lanes && `have ${lanes} component${lanes > 1 ? 's' : ''}`;
  },
  image: (shape, { shapes }, _, other) =>
    shape.type !== shapes[other].part(0).type && "have the sampled image's image type",
};
