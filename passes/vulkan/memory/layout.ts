/** Which types a shader's memory may have, and the types to fall back on that hold the same bytes. */
import {
  alignTo,
  arrayType,
  type DataLayout,
  I1,
  intType,
  type Module,
  type StructType,
  type Type,
  vectorType,
} from 'passmill';
import { isPadding } from 'passmill/low-level';
import { isLegalVector, isOddInteger } from '../../spirv/legal-types.ts';

/** `extended` is for uniform buffers, `relaxed` for the others, and `base` for those in Vulkan 1.0. */
export interface LayoutRules {
  /** Arrays and structs are aligned to 16 bytes. */
  readonly extended: boolean;
  /** A vector need only be aligned as its element is, if it does not cross a multiple of 16 bytes. */
  readonly relaxed: boolean;
  /** Everything is aligned as its scalars are. */
  readonly scalar: boolean;
}

export const endsInRuntimeArray = (type: Type): boolean =>
  type.kind === 'array' ? !type.length : type.kind === 'struct' && type.fields.slice(-1).some(endsInRuntimeArray);

/** A vector whose lanes are no whole bytes apart. */
export const isPacked = (type: Type): boolean => type.kind === 'vector' && (type.element === I1 || isOddInteger(type));

interface Extent {
  readonly size: number;
  readonly align: number;
}

/** Whether a block obeys "Offset and Stride Assignment" in the Vulkan specification. */
export function obeysLayout(block: Type, rules: LayoutRules, layout: DataLayout): boolean {
  const least = rules.extended && !rules.scalar ? 16 : 1;

  function measure(type: Type, depth: number): Extent | undefined {
    if (type.kind === 'struct') return measureStruct(type, depth);
    if (type.kind === 'array') {
      const element = measure(type.element, depth + 1);
      const [align, stride] = [Math.max(least, element?.align ?? 0), layout.allocSize(type.element)];
      if (!element || stride % align || (!type.length && depth !== 1)) return undefined;
      return { size: (type.length - 1) * stride + element.size, align };
    }
    const [size, scalar] = [type.bits / 8, type.scalar.bits / 8];
    if (!scalar) return undefined;
    return { size, align: type.kind === 'vector' && !rules.scalar ? scalar * (type.length > 2 ? 4 : 2) : scalar };
  }

  function measureStruct(struct: StructType, depth: number): Extent | undefined {
    const { offsets } = layout.structLayout(struct);
    const members = struct.fields.flatMap((type, at) => (isPadding(type) ? [] : [{ type, offset: offsets[at] }]));
    const extents = members.map(({ type }) => measure(type, depth + 1));
    if (!members.length || !extents.every((extent) => extent !== undefined)) return undefined;
    const align = extents.reduce((most, extent) => Math.max(most, extent.align), least);
    let [end, free] = [0, 0];
    for (const [at, { type, offset }] of members.entries()) {
      const { size, align: own } = extents[at];
      const mayShift = type.kind === 'vector' && rules.relaxed && (!depth || align >= 16);
      const fits = mayShift && (offset % 16) + Math.min(size, 16) <= 16 && offset % (type.scalar.bits / 8) === 0;
      if (offset < free || (offset % own && !fits)) return undefined;
      end = offset + size;
      free = endsInRuntimeArray(type) ? Infinity : type.bits || rules.scalar ? end : alignTo(end, own);
    }
    return { size: end, align };
  }

  return block.kind === 'struct' && measure(block, 0) !== undefined;
}

export interface Reshaping {
  /** The memory states its offsets: it may have padding and end in a run-time array, but holds no booleans. */
  readonly isExplicit: boolean;
  /** Makes nested arrays one array, and gives vectors of three their fourth lane, which lets more accesses fit. */
  readonly loosen: boolean;
}

/** A type that SPIR-V has and that keeps every byte in its place, if there is one. */
export function reshape(whole: Type, module: Module, { isExplicit, loosen }: Reshaping): Type | undefined {
  const layout = module.dataLayout;
  const bytesOf = (type: Type): Type | undefined =>
    layout.allocSize(type) <= 8 ? intType(8 * layout.allocSize(type)) : undefined;

  function struct(type: StructType): Type | undefined {
    const fields = type.fields.map(convert);
    if (type.opaque || !fields.every((field) => field !== undefined)) return undefined;
    if (fields.every((field, index) => field === type.fields[index])) return type;
    const twin = module.addStruct(typeof type.name === 'string' ? type.name : 'reshaped', fields, type.packed);
    const [before, after] = [type, twin].map((each) => layout.structLayout(each));
    return before.size === after.size && before.offsets.every((at, index) => at === after.offsets[index])
      ? twin
      : undefined;
  }

  function convert(type: Type): Type | undefined {
    switch (type.kind) {
      case 'struct':
        return struct(type);
      case 'array': {
        const element = convert(type.element);
        if (!element || (!type.length && !isExplicit && type !== whole)) return undefined;
        const merges = loosen && element.kind === 'array';
        return merges ? arrayType(element.element, element.length * type.length) : arrayType(element, type.length);
      }
      case 'vector': {
        if (isPacked(type)) return type.element === I1 && !isExplicit && isLegalVector(type, 4) ? type : bytesOf(type);
        const lanes = layout.allocSize(type) / layout.allocSize(type.element);
        if (!isLegalVector(type, 4)) return convert(arrayType(type.element, lanes));
        return loosen && lanes === 4 ? vectorType(type.element, 4) : type;
      }
      case 'target':
        return isPadding(type) && !isExplicit ? undefined : type;
      default:
        if (type.kind === 'pointer' || isOddInteger(type) || (type === I1 && isExplicit)) return bytesOf(type);
        return type.bits <= 64 ? type : undefined;
    }
  }

  return convert(whole);
}
