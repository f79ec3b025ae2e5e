/** Sizes, alignments and offsets in memory, from a `target datalayout` string. All results are in bytes unless named bits. */
import { UserError } from './source.ts';
import { addressSpaceOf, type IntType, intType, PTR, type StructType, type Type } from './types.ts';

interface Alignment {
  readonly abi: number;
  readonly preferred: number;
}

interface PointerLayout extends Alignment {
  readonly bits: number;
  readonly indexBits: number;
}

export interface StructLayout {
  readonly size: number;
  readonly align: number;
  readonly offsets: readonly number[];
}

const DEFAULTS = 'p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64';
const GPU_VECTORS = 'i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024';
const GPU_LAYOUTS: readonly (readonly [RegExp, string])[] = [
  [/^(spir|spirv32[^-]*)(-|$)/, `p:32:32-${GPU_VECTORS}`],
  [/^spir/, GPU_VECTORS],
  [/^amdgcn/, `p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-${GPU_VECTORS}-v2048:2048-A5`],
];

/** `target("spirv.Padding", N)`: N bytes of a shader's buffer that hold nothing. */
export const isPadding = (type: Type): boolean => type.kind === 'target' && type.name === 'spirv.Padding';

export const alignTo = (offset: number, align: number): number => Math.ceil(offset / align) * align;
const powerOfTwoAtLeast = (value: number): number => 2 ** Math.ceil(Math.log2(Math.max(value, 1)));

export class DataLayout {
  isBigEndian = false;
  allocaAddressSpace = 0;
  programAddressSpace = 0;
  globalsAddressSpace = 0;
  /** The integer widths that the target computes in; empty if it names none. */
  nativeWidths: readonly number[] = [];
  private readonly pointers = new Map<number, PointerLayout>();
  private readonly byWidth = {
    i: new Map<number, Alignment>(),
    f: new Map<number, Alignment>(),
    v: new Map<number, Alignment>(),
  };
  private aggregates: Alignment = { abi: 1, preferred: 8 };
  private readonly structs = new Map<StructType, StructLayout>();

  constructor(text = '') {
    for (const entry of `${DEFAULTS}-${text}`.split('-')) if (entry) this.parseEntry(entry);
  }

  static knowsTriple(triple: string): boolean {
    return GPU_LAYOUTS.some(([pattern]) => pattern.test(triple));
  }

  static forTriple(triple: string): DataLayout {
    return new DataLayout(GPU_LAYOUTS.find(([pattern]) => pattern.test(triple))?.[1]);
  }

  private parseEntry(entry: string): void {
    const [, letter, rest] = /^(ni|m:.|F[in]|p[ue]*|[eESPAGifvans])([\d:]*)$/.exec(entry.replace(/\(\w+\)/, '')) ?? [];
    if (!letter) throw new UserError(`unknown entry '${entry}' in the data layout`);
    const numbers = rest.split(':').map(Number);
    const alignment = (abi = 0, preferred = abi): Alignment => ({ abi: abi / 8 || 1, preferred: preferred / 8 || 1 });
    const [first, second, third] = numbers;
    if (letter === 'E' || letter === 'e') this.isBigEndian = letter === 'E';
    else if (letter === 'A') this.allocaAddressSpace = first;
    else if (letter === 'P') this.programAddressSpace = first;
    else if (letter === 'G') this.globalsAddressSpace = first;
    else if (letter === 'n') this.nativeWidths = numbers;
    else if (letter === 'a') this.aggregates = alignment(second, third);
    else if (letter === 'i' || letter === 'f' || letter === 'v')
      this.byWidth[letter].set(first, alignment(second, third));
    else if (letter[0] === 'p') {
      if (!second) throw new UserError(`the entry '${entry}' in the data layout has no pointer size`);
      this.pointers.set(first, { bits: second, indexBits: numbers[4] ?? second, ...alignment(third, numbers[3]) });
    }
  }

  private pointer(addressSpace: number): PointerLayout {
    return this.pointers.get(addressSpace) ?? this.pointers.get(0)!;
  }

  pointerBits(addressSpace = 0): number {
    return this.pointer(addressSpace).bits;
  }

  /** The integer type as wide as the pointer, or as each pointer in a vector. */
  intPointerType(pointer: Type): IntType {
    return intType(this.pointerBits(addressSpaceOf(pointer)));
  }

  /** The integer type in which `getelementptr` computes offsets from the pointer. */
  indexType(pointer: Type): IntType {
    return intType(this.pointer(addressSpaceOf(pointer)).indexBits);
  }

  sizeInBits(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
        return type.bits;
      case 'pointer':
        return this.pointerBits(type.addressSpace);
      case 'vector':
        return type.length * this.sizeInBits(type.element);
      case 'array':
        return type.length * this.allocSize(type.element) * 8;
      case 'struct':
        return this.structLayout(type).size * 8;
      case 'target':
        return isPadding(type) ? 8 * type.intParams[0] : this.sizeInBits(PTR);
      case 'x86_mmx':
        return 64;
      case 'x86_amx':
        return 8192;
      default:
        throw new Error(`${type} has no size`);
    }
  }

  /** The bytes that a store may write. */
  storeSize(type: Type): number {
    return Math.ceil(this.sizeInBits(type) / 8);
  }

  /** The distance between two elements of an array, padding included. */
  allocSize(type: Type): number {
    return alignTo(this.storeSize(type), this.abiAlign(type));
  }

  abiAlign(type: Type): number {
    return this.alignOf(type, 'abi');
  }

  preferredAlign(type: Type): number {
    return this.alignOf(type, 'preferred');
  }

  private alignOf(type: Type, which: keyof Alignment): number {
    switch (type.kind) {
      case 'int': {
        const { i: table } = this.byWidth;
        if (table.has(type.bits)) return table.get(type.bits)![which];
        const widths = [...table.keys()].sort((a, b) => a - b);
        return table.get(widths.find((width) => width > type.bits) ?? widths.at(-1)!)![which];
      }
      case 'pointer':
        return this.pointer(type.addressSpace)[which];
      case 'array':
        return this.alignOf(type.element, which);
      case 'struct':
        return type.packed && which === 'abi' ? 1 : Math.max(this.aggregates[which], this.structLayout(type).align);
      case 'target':
        return isPadding(type) ? 1 : this.alignOf(PTR, which);
      case 'x86_amx':
        return 64;
      default: {
        const listed = this.byWidth[type.kind === 'float' ? 'f' : 'v'].get(this.sizeInBits(type));
        return listed?.[which] ?? powerOfTwoAtLeast(this.storeSize(type));
      }
    }
  }

  structLayout(struct: StructType): StructLayout {
    const known = this.structs.get(struct);
    if (known) return known;
    if (struct.opaque) throw new Error(`${struct} has no size`);
    let [end, align] = [0, 1];
    const offsets = struct.fields.map((field) => {
      const fieldAlign = struct.packed ? 1 : this.abiAlign(field);
      const offset = alignTo(end, fieldAlign);
      align = Math.max(align, fieldAlign);
      end = offset + this.allocSize(field);
      return offset;
    });
    const layout = { size: alignTo(end, align), align, offsets };
    this.structs.set(struct, layout);
    return layout;
  }

  /** The offset of a struct's field, or of an element of an array or vector. */
  memberOffset(type: Type, index: number): number {
    if (type.kind === 'struct') return this.structLayout(type).offsets[index];
    if (type.kind === 'array' || type.kind === 'vector') return index * this.allocSize(type.element);
    throw new Error(`${type} has no members`);
  }
}
