/** Reads the table of types. */
import { LIMITS, nestingOf } from '../../ir/limits.ts';
import {
  arrayType,
  functionType,
  intType,
  pointerType,
  setStructBody,
  structType,
  type StructType,
  targetType,
  type Type,
  vectorType,
} from '../../ir/types.ts';
import { SIMPLE_TYPES, TypeCode } from '../codes.ts';
import { Step } from './bit-reader.ts';
import type { Context } from './context.ts';

/** A few records can describe a type whose spelling doubles with each of them. */
const LONGEST_SPELLING = 2 ** 22;
const NOT_MEMBERS: readonly Type['kind'][] = ['void', 'label', 'metadata', 'function', 'token'];

export function readTypes(context: Context): void {
  const { r, types, module } = context;
  if (types.length) r.fail('there are two tables of types');
  const start = r.position;
  const structs = declareStructs(context);
  r.position = start;
  r.enter();
  const depths = new Map<Type, number>();
  const reader = new TypeReader(context, structs);
  for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
    const type = reader.read(code);
    if (!type) continue;
    if (String(type).length > LONGEST_SPELLING) r.fail('a type is too large');
    types.push(type);
  }
  if (types.some((type) => nestingOf(type, depths) > LIMITS.nesting))
    r.fail(`a type holds itself, or is nested more than ${LIMITS.nesting} levels deep`);
  const isTyped = context.pointees.size > 0 || (!types.some(({ kind }) => kind === 'pointer') && context.producer < 15);
  module.dialect.pointers = isTyped && !context.makesPointersOpaque ? 'typed' : 'opaque';
  if (context.pointees.size && types.some((type, id) => type.kind === 'pointer' && !context.pointees.has(id)))
    r.fail('typed and opaque pointers are mixed');
}

/** Named structs may be used ahead of their records, so a first sweep makes them all. */
function declareStructs({ r, module }: Context): Map<number, StructType> {
  const structs = new Map<number, StructType>();
  let [id, unnamed, name] = [0, 0, ''];
  r.enter();
  for (let code: number; (code = r.nextRecord()) !== Step.endBlock;) {
    if (code === TypeCode.name) name = r.takeText();
    if (code === TypeCode.name || code === TypeCode.count) continue;
    if (code === TypeCode.namedStruct || code === TypeCode.opaque) structs.set(id, module.addStruct(name || unnamed++));
    name = '';
    id++;
  }
  return structs;
}

class TypeReader {
  private name = '';

  constructor(
    private readonly context: Context,
    private readonly structs: ReadonlyMap<number, StructType>,
  ) {}

  /** Undefined for a record that is no type. */
  read(code: number): Type | undefined {
    const { r, types, pointees, makesPointersOpaque, module } = this.context;
    switch (code) {
      case TypeCode.count:
        return undefined;
      case TypeCode.name:
        this.name = r.takeText();
        return undefined;
      case TypeCode.int:
        return intType(this.takeSize(LIMITS.integerBits, 'bits'));
      case TypeCode.opaquePointer:
        return pointerType(this.takeAddressSpace());
      case TypeCode.pointer: {
        const pointee = this.takePart(['void', 'label', 'metadata']);
        pointees.set(types.length, pointee);
        return pointerType(this.takeAddressSpace(), makesPointersOpaque ? undefined : pointee);
      }
      case TypeCode.array: {
        const length = r.takeUnsigned();
        return arrayType(this.takePart(NOT_MEMBERS), length);
      }
      case TypeCode.vector: {
        const length = this.takeSize(LIMITS.vectorLanes, 'lanes');
        return vectorType(this.takePart([...NOT_MEMBERS, 'struct', 'array', 'vector']), length, r.optional() !== 0);
      }
      case TypeCode.function: {
        const isVariadic = r.take() !== 0;
        const result = this.takePart(['function', 'label', 'metadata']);
        if (pointees.size)
          this.context.parameterIds.set(
            types.length,
            Array.from({ length: r.left }, (_, index) => r.lowAt(r.at + index)),
          );
        return functionType(result, this.takeParts(r.left, ['void', 'function']), isVariadic);
      }
      case TypeCode.struct:
      case TypeCode.namedStruct: {
        const isPacked = r.take() !== 0;
        const fields = this.takeParts(r.left, NOT_MEMBERS);
        if (code === TypeCode.struct) return structType(fields, isPacked);
        setStructBody(this.structs.get(types.length)!, fields, isPacked);
        return this.structs.get(types.length);
      }
      case TypeCode.opaque:
        return this.structs.get(types.length);
      case TypeCode.target: {
        module.dialect.require(16);
        const typeParams = this.takeParts(r.take(), []);
        const intParams = Array.from({ length: r.left }, () => r.take() >>> 0);
        return targetType(this.name, typeParams, intParams);
      }
      default:
        return SIMPLE_TYPES.get(code) ?? r.fail(`a type has the unknown code ${code}`);
    }
  }

  private takeSize(limit: number, unit: string): number {
    const size = Number(this.context.r.takeUnsigned());
    if (size < 1 || size > limit) this.context.r.fail(`a type has ${size} ${unit}; it needs 1 to ${limit}`);
    return size;
  }

  private takeAddressSpace(): number {
    return checkedAddressSpace(this.context, this.context.r.optional());
  }

  private takePart(forbidden: readonly Type['kind'][]): Type {
    const { r, types } = this.context;
    const id = r.take();
    const part = this.structs.get(id) ?? r.pick(types, id, 'type');
    return forbidden.includes(part.kind) ? r.fail(`${part} cannot be a part of this type`) : part;
  }

  private takeParts(count: number, forbidden: readonly Type['kind'][]): Type[] {
    const parts: Type[] = [];
    while (parts.length < count) parts.push(this.takePart(forbidden));
    return parts;
  }
}

export function checkedAddressSpace({ r }: Context, addressSpace: number): number {
  return addressSpace >>> 24 ? r.fail('an address space is too large') : addressSpace;
}
