/** OpenCL C types as a mangled name tells them: with signedness, qualifiers and the names of opaque types. */
import { BFLOAT, DOUBLE, FLOAT, HALF, I1, I16, I32, I64, I8, type Type, vectorType, VOID } from '../ir/types.ts';

/** The Itanium code and the IR type of each scalar. `...` ends the parameters of a variadic function. */
export const SCALARS = {
  void: ['v', VOID],
  bool: ['b', I1],
  char: ['c', I8],
  uchar: ['h', I8],
  schar: ['a', I8],
  short: ['s', I16],
  ushort: ['t', I16],
  int: ['i', I32],
  uint: ['j', I32],
  long: ['l', I64],
  ulong: ['m', I64],
  longlong: ['x', I64],
  ulonglong: ['y', I64],
  half: ['Dh', HALF],
  _Float16: ['DF16_', HALF],
  bfloat: ['DF16b', BFLOAT],
  float: ['f', FLOAT],
  double: ['d', DOUBLE],
  '...': ['z', undefined],
} as const;

export type ScalarName = keyof typeof SCALARS;

/** SPIR's numbers for OpenCL's address spaces. */
export const AddressSpace = { private: 0, global: 1, constant: 2, local: 3, generic: 4 } as const;

/** The address space and the qualifiers are those of the pointee. */
export interface SourcePointer {
  readonly kind: 'pointer';
  readonly pointee: SourceType;
  readonly addressSpace: number;
  readonly isConst?: boolean;
  readonly isVolatile?: boolean;
  readonly isRestrict?: boolean;
  /** A C++ reference. */
  readonly isReference?: boolean;
}

export type SourceType =
  | { readonly kind: 'scalar'; readonly name: ScalarName }
  | { readonly kind: 'vector'; readonly element: SourceType; readonly length: number }
  | SourcePointer
  | { readonly kind: 'atomic'; readonly element: SourceType }
  /** An opaque type, enum or struct: `ocl_image2d_ro`, `ocl_sampler`, `memory_order`. */
  | { readonly kind: 'named'; readonly name: string }
  | { readonly kind: 'block'; readonly result: SourceType; readonly params: readonly SourceType[] };

const isScalarName = (name: string): name is ScalarName => Object.hasOwn(SCALARS, name);

/** Reads a spelling such as `'uint4'`, `'global const float*'`, `'local volatile atomic_int*'` or `'ocl_sampler'`. */
export function parseSourceType(spelling: string): SourceType {
  const text = spelling.trim();
  if (text.endsWith('*')) {
    const words = text.slice(0, -1).trim().split(/\s+/);
    const space = words.find((word) => Object.hasOwn(AddressSpace, word)) as keyof typeof AddressSpace | undefined;
    const rest = words.filter((word) => word !== space && word !== 'const' && word !== 'volatile');
    return {
      kind: 'pointer',
      pointee: parseSourceType(rest.join(' ')),
      addressSpace: AddressSpace[space ?? 'private'],
      isConst: words.includes('const'),
      isVolatile: words.includes('volatile'),
    };
  }
  if (isScalarName(text)) return { kind: 'scalar', name: text };
  if (!/^[A-Za-z_]\w*$/.test(text)) throw new Error(`'${spelling}' is not the spelling of an OpenCL type`);
  const [, atomic, name = '', length] = /^(atomic_)?([a-z]+)(\d*)$/.exec(text) ?? [];
  if (!isScalarName(name)) return { kind: 'named', name: text };
  const element: SourceType = { kind: 'scalar', name };
  return atomic ? { kind: 'atomic', element } : { kind: 'vector', element, length: Number(length) };
}

/** The innermost type under pointers, atomics and vectors. */
function baseSourceType(type: SourceType): SourceType {
  if (type.kind === 'pointer') return baseSourceType(type.pointee);
  return 'element' in type ? baseSourceType(type.element) : type;
}

/** Whether the type is an unsigned integer, or a vector of, atomic of or pointer to one. */
export function isUnsignedSource(type: SourceType): boolean {
  const base = baseSourceType(type);
  return base.kind === 'scalar' && (base.name.startsWith('u') || base.name === 'bool');
}

/** The IR type of a scalar, vector or atomic. Undefined for the others, which depend on the target. */
export function irTypeOfSource(type: SourceType): Type | undefined {
  if (type.kind === 'scalar') return SCALARS[type.name][1];
  if (!('element' in type)) return undefined;
  const element = irTypeOfSource(type.element);
  return element && type.kind === 'vector' ? vectorType(element, type.length) : element;
}

/**
 * The source type of an IR type. An opaque pointer points to `char`. A struct or target type goes by its name,
 * `opencl.image2d_ro_t` as `ocl_image2d_ro`.
 */
export function sourceTypeOf(type: Type, { unsigned = false } = {}): SourceType {
  switch (type.kind) {
    case 'vector':
      return { kind: 'vector', element: sourceTypeOf(type.element, { unsigned }), length: type.length };
    case 'pointer': {
      const pointee = sourceTypeOf(type.pointee ?? I8, { unsigned });
      if (pointee.kind === 'named' && pointee.name.startsWith('ocl_')) return pointee;
      return { kind: 'pointer', pointee, addressSpace: type.addressSpace };
    }
    case 'array':
      return sourceTypeOf(type.element, { unsigned });
    case 'struct':
    case 'target':
      return { kind: 'named', name: sourceName(String(type.name ?? 'anon')) };
    default: {
      const names = (Object.keys(SCALARS) as ScalarName[]).filter((name) => SCALARS[name][1] === type);
      if (!names.length) throw new Error(`OpenCL has no type like ${type}`);
      return { kind: 'scalar', name: (unsigned && names.find((name) => name.startsWith('u'))) || names[0] };
    }
  }
}

function sourceName(irName: string): string {
  const opencl = /^opencl\.(\w+)_t$/.exec(irName)?.[1];
  if (opencl) return `ocl_${/^(image|intel_)/.test(opencl) ? opencl : opencl.replace(/_[rw]o$|_/g, '')}`;
  return irName
    .replace(/^(struct|class|union)\./, '')
    .replace(/^spirv\./, '__spirv_')
    .replaceAll('.', '_');
}
