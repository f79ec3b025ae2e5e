/** LLVM's types. They are interned, so `===` compares them; `kind` narrows them. */
import { sameItems } from '../utils/basics.ts';
import type { Constant } from './constants.ts';
import { quote, quoteName } from './strings.ts';

interface TypeBase {
  /** Unique among all types; use it in keys. */
  readonly id: number;
  /** The width of an integer or float, or of a vector of them. Otherwise 0: ask the data layout. */
  readonly bits: number;
  /** A vector's element type, or else this type. */
  readonly scalar: Type;
  /** The types that this one is spelled with: elements, fields, parameters or a pointee. */
  readonly parts: readonly Type[];
  /** Whether a named struct occurs anywhere in this type. */
  readonly mentionsNamedStruct: boolean;
  /** @internal The interned types and constants that hang off this type, so that they are freed with it. */
  derived: Map<string | number, Type> | undefined;
  /** @internal */
  constants: Map<unknown, Constant> | undefined;
  /** @internal */
  signatures: Map<number, FunctionType> | undefined;
  /** @internal The text printer's cache. */
  printed: unknown;
  /** @internal The cache of `compareType`. */
  compared: Type | undefined;
  toString(): string;
}

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';

export interface SimpleType extends TypeBase {
  readonly kind: 'void' | 'label' | 'metadata' | 'token' | 'x86_mmx' | 'x86_amx';
}
export interface IntType extends TypeBase {
  readonly kind: 'int';
}
export interface FloatType extends TypeBase {
  readonly kind: 'float';
  readonly format: FloatFormat;
}
export interface PointerType extends TypeBase {
  readonly kind: 'pointer';
  readonly addressSpace: number;
  /** Undefined for an opaque pointer. */
  readonly pointee: Type | undefined;
}
export interface VectorType extends TypeBase {
  readonly kind: 'vector';
  readonly element: Type;
  readonly length: number;
  readonly scalable: boolean;
}
export interface ArrayType extends TypeBase {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number;
}
export interface StructType extends TypeBase {
  readonly kind: 'struct';
  /** Undefined for a literal struct. A numbered struct such as `%0` has a number. */
  readonly name: string | number | undefined;
  readonly fields: readonly Type[];
  readonly packed: boolean;
  /** A named struct that has no body yet. */
  readonly opaque: boolean;
}
export interface FunctionType extends TypeBase {
  readonly kind: 'function';
  readonly result: Type;
  readonly params: readonly Type[];
  readonly variadic: boolean;
}
/** `target("spirv.Image", void, 1, 0)` */
export interface TargetType extends TypeBase {
  readonly kind: 'target';
  readonly name: string;
  readonly typeParams: readonly Type[];
  readonly intParams: readonly number[];
}

export type Type =
  | SimpleType
  | IntType
  | FloatType
  | PointerType
  | VectorType
  | ArrayType
  | StructType
  | FunctionType
  | TargetType;

const NO_TYPES: readonly Type[] = [];
const NO_NUMBERS: readonly number[] = [];
let typeCount = 0;

/** Every type has this one shape, which keeps property reads monomorphic. */
class AnyType {
  readonly id = typeCount++;
  bits = 0;
  scalar = this as unknown as Type;
  mentionsNamedStruct: boolean;
  derived: Map<string | number, Type> | undefined = undefined;
  constants: Map<unknown, Constant> | undefined = undefined;
  signatures: Map<number, FunctionType> | undefined = undefined;
  printed: unknown = undefined;
  compared: Type | undefined = undefined;
  format: FloatFormat | undefined = undefined;
  addressSpace = 0;
  pointee: Type | undefined = undefined;
  element: Type | undefined = undefined;
  length = 0;
  scalable = false;
  name: string | number | undefined = undefined;
  fields = NO_TYPES;
  packed = false;
  opaque = false;
  result: Type | undefined = undefined;
  params = NO_TYPES;
  variadic = false;
  typeParams = NO_TYPES;
  intParams = NO_NUMBERS;

  constructor(
    readonly kind: Type['kind'],
    private readonly text: string,
    public parts: readonly Type[],
  ) {
    this.mentionsNamedStruct = parts.some((part) => part.mentionsNamedStruct);
  }

  toString(): string {
    return this.text;
  }
}

function create<T extends Type>(kind: T['kind'], text: string, parts: readonly Type[], details: Partial<T> = {}): T {
  return Object.assign(new AnyType(kind, text, parts), details) as unknown as T;
}

function remember<T extends Type>(owner: Type, key: string | number, type: T): T {
  (owner.derived ??= new Map()).set(key, type);
  return type;
}

/** Interns a type made of several others on the youngest of them, the one that is freed first. */
function internComposite<T extends Type>(label: string, parts: readonly Type[], make: () => T): T {
  let owner: Type = VOID;
  let key = label;
  for (const part of parts) {
    if (part.id > owner.id) owner = part;
    key += `,${part.id}`;
  }
  return (owner.derived?.get(key) as T | undefined) ?? remember(owner, key, make());
}

const simple = (kind: SimpleType['kind']): SimpleType => create<SimpleType>(kind, kind, NO_TYPES);
const floating = (format: FloatFormat, bits: number): FloatType =>
  create<FloatType>('float', format, NO_TYPES, { format, bits });

export const VOID = simple('void');
export const LABEL = simple('label');
export const METADATA = simple('metadata');
export const TOKEN = simple('token');
export const X86_MMX = simple('x86_mmx');
export const X86_AMX = simple('x86_amx');
export const HALF = floating('half', 16);
export const BFLOAT = floating('bfloat', 16);
export const FLOAT = floating('float', 32);
export const DOUBLE = floating('double', 64);
export const X86_FP80 = floating('x86_fp80', 80);
export const FP128 = floating('fp128', 128);
export const PPC_FP128 = floating('ppc_fp128', 128);

export function intType(bits: number): IntType {
  return (
    (VOID.derived?.get(bits) as IntType | undefined) ??
    remember(VOID, bits, create<IntType>('int', `i${bits}`, NO_TYPES, { bits }))
  );
}

export const I1 = intType(1);
export const I8 = intType(8);
export const I16 = intType(16);
export const I32 = intType(32);
export const I64 = intType(64);

/** An opaque pointer, or with `pointee` a typed one. In a pass, `module.pointerTo` picks the module's kind. */
export function pointerType(addressSpace = 0, pointee?: Type): PointerType {
  const owner = pointee ?? VOID;
  const key = -1 - addressSpace;
  const known = owner.derived?.get(key);
  if (known) return known as PointerType;
  const space = addressSpace ? ` addrspace(${addressSpace})` : '';
  const text = pointee ? `${pointee}${space}*` : `ptr${space}`;
  return remember(
    owner,
    key,
    create<PointerType>('pointer', text, pointee ? [pointee] : NO_TYPES, { addressSpace, pointee }),
  );
}

export const PTR = pointerType();

export function vectorType(element: Type, length: number, scalable = false): VectorType {
  const key = scalable ? `vscale ${length}` : length;
  const known = element.derived?.get(key);
  if (known) return known as VectorType;
  const text = `<${scalable ? 'vscale x ' : ''}${length} x ${element}>`;
  const details = { element, length, scalable, scalar: element, bits: element.bits * length };
  return remember(element, key, create<VectorType>('vector', text, [element], details));
}

/** A length beyond 2^53 is given as a bigint, which keeps it exact in the text. */
export function arrayType(element: Type, length: number | bigint): ArrayType {
  return internComposite(`[${length}`, [element], () =>
    create<ArrayType>('array', `[${length} x ${element}]`, [element], { element, length: Number(length) }),
  );
}

/** `{ i32, float }`, the body of a literal or named struct. */
export function structBodyText(fields: readonly Type[], packed: boolean): string {
  const braces = fields.length ? `{ ${fields.join(', ')} }` : '{}';
  return packed ? `<${braces}>` : braces;
}

/** A literal struct. `module.addStruct` makes a named one. */
export function structType(fields: readonly Type[], packed = false): StructType {
  return internComposite(packed ? '<{' : '{', fields, () => {
    const copy = [...fields];
    return create<StructType>('struct', structBodyText(copy, packed), copy, { fields: copy, packed });
  });
}

/** @internal A new named struct with no body. Only a module may make one, since it keeps the names unique. */
export function namedStructType(name: string | number): StructType {
  const text = `%${typeof name === 'number' ? name : quoteName(name)}`;
  return create<StructType>('struct', text, NO_TYPES, { name, opaque: true, mentionsNamedStruct: true });
}

/** Gives an opaque named struct its body. */
export function setStructBody(struct: StructType, fields: readonly Type[], packed = false): void {
  if (!struct.opaque) throw new Error(`${struct} already has a body`);
  const copy = [...fields];
  Object.assign(struct, { fields: copy, parts: copy, packed, opaque: false });
}

export function functionType(result: Type, params: readonly Type[], variadic = false): FunctionType {
  // Every function's header asks for one, so they are found by a hash, and not by a key that must be spelled.
  let owner = result;
  let hash = Math.imul(result.id, 0x297a2d39);
  for (let index = 0; index < params.length; index++) {
    if (params[index].id > owner.id) owner = params[index];
    hash = Math.imul(hash ^ (hash >> 15) ^ params[index].id, 0x2c1b3c6d);
  }
  const table = (owner.signatures ??= new Map());
  for (hash >>= 2; table.has(hash); hash++) {
    const known = table.get(hash)!;
    if (known.result === result && known.variadic === variadic && sameItems(known.params, params)) return known;
  }
  const text = `${result} (${(variadic ? [...params, '...'] : params).join(', ')})`;
  const type = create<FunctionType>('function', text, [result, ...params], { result, params: [...params], variadic });
  table.set(hash, type);
  return type;
}

export function targetType(
  name: string,
  typeParams: readonly Type[] = [],
  intParams: readonly number[] = [],
): TargetType {
  return internComposite(`target ${intParams.join(' ')} ${quote(name)}`, typeParams, () => {
    const text = `target(${[quote(name), ...typeParams, ...intParams].join(', ')})`;
    const copy = [...typeParams];
    return create<TargetType>('target', text, copy, { name, typeParams: copy, intParams: [...intParams] });
  });
}

/** `scalar` in the shape of `shape`: a vector of the same length if that is a vector. */
export function withScalar(shape: Type, scalar: Type): Type {
  return shape.kind === 'vector' ? vectorType(scalar, shape.length, shape.scalable) : scalar;
}

/** The type at `index` of a struct, array or vector. Undefined for other types and past a struct's end. */
export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields[index];
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}

/** How many members a struct, array or vector has; 0 for other types. */
export function memberCount(type: Type): number {
  if (type.kind === 'struct') return type.fields.length;
  return type.kind === 'array' || type.kind === 'vector' ? type.length : 0;
}

/** The type that `extractvalue` yields, or undefined if an index is out of range. */
export function nestedMemberType(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type = aggregate;
  for (const index of indices) {
    if (!isAggregate(type) || index >= memberCount(type)) return undefined;
    type = memberType(type, index)!;
  }
  return type;
}

export const isAggregate = (type: Type): type is StructType | ArrayType =>
  type.kind === 'struct' || type.kind === 'array';

/** The address space of a pointer or of a vector of pointers. */
export function addressSpaceOf(type: Type): number {
  const { scalar } = type;
  if (scalar.kind !== 'pointer') throw new Error(`${type} is not a pointer`);
  return scalar.addressSpace;
}

/** Whether values of the type can be stored in memory. */
export function isSized(type: Type): boolean {
  switch (type.kind) {
    case 'array':
      return isSized(type.element);
    case 'struct':
      return !type.opaque && type.fields.every(isSized);
    case 'void':
    case 'label':
    case 'metadata':
    case 'token':
    case 'function':
      return false;
    default:
      return true;
  }
}

/** The same kind of type over other parts, given in the order of `type.parts`. A named struct is returned as it is. */
export function withParts(type: Type, parts: readonly Type[]): Type {
  switch (type.kind) {
    case 'pointer':
      return pointerType(type.addressSpace, parts[0]);
    case 'vector':
      return vectorType(parts[0], type.length, type.scalable);
    case 'array':
      return arrayType(parts[0], type.length);
    case 'struct':
      return type.name === undefined ? structType(parts, type.packed) : type;
    case 'function':
      return functionType(parts[0], parts.slice(1), type.variadic);
    case 'target':
      return targetType(type.name, parts, type.intParams);
    default:
      return type;
  }
}
