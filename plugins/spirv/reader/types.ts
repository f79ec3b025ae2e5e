/** SPIR-V types as LLVM types, and as the source types that mangled names are made of. */
import {
  arrayType,
  BFLOAT,
  DOUBLE,
  FLOAT,
  functionType,
  HALF,
  I1,
  intType,
  isSized,
  numberOf,
  parseSourceType,
  pointerType,
  type SourceType,
  sourceTypeOf,
  targetType,
  type TargetType,
  type Type,
  type Value,
  vectorType,
  VOID,
} from 'passmill';
import { sameItems } from 'passmill/low-level';
import { hasOpenclName, spirvHandleSource } from '../../../passes/opencl/builtins/site.ts';
import { Decoration, Op } from '../../../passes/spirv/enums.generated.ts';
import { instructions } from '../../../passes/spirv/grammar.ts';
import { handleAddressSpace, sampledImageOf } from '../../../passes/spirv/handles.ts';
import { decodeString, type Id, SpirvError, type SpirvInst } from '../module.ts';
import { isIdKind } from '../operands.ts';
import { OPENCL_STORAGE } from '../storage-classes.ts';
import type { ModuleReader } from './module-reader.ts';

const FLOATS: Readonly<Record<string, Type>> = { 16: HALF, 32: FLOAT, 64: DOUBLE, '16,0': BFLOAT };
const IMAGE_TRAITS = 7;
/** How deep types may nest. The specification allows structs 255. */
const MAX_DEPTH = 1024;

export class TypeReader {
  private readonly types = new Map<Id, Type>();
  private readonly handles = new Map<Id, TargetType>();
  private readonly depths = new Map<Id, number>();

  constructor(private readonly parent: ModuleReader) {}

  get(id: Id): Type {
    const type = this.types.get(id);
    if (!type) throw new SpirvError(`%${id} is not a type`);
    return type;
  }

  /** A type that memory can hold. */
  sized(id: Id): Type {
    const type = this.get(id);
    if (!isSized(type)) throw new SpirvError(`%${id} is the type ${type}, which has no size`);
    return type;
  }

  /** The type of what an instruction or a function gives. */
  result(id: Id): Type {
    return !id || this.get(id) === VOID ? VOID : this.sized(id);
  }

  /** Checks that what was computed for an id has the type that it was declared with, on which the other checks rely. */
  checkDeclared(id: Id, value: Value): Value {
    const { op, type: typeId } = this.parent.index.definition(id);
    const [declared, { type }] = [this.get(typeId), value];
    const isAlike =
      declared.kind === 'struct' && type.kind === 'struct'
        ? sameItems(declared.fields, type.fields)
        : type.kind === 'pointer' &&
          (declared.kind === 'pointer' || op === Op.Function || op === Op.ConstantPipeStorage);
    if (declared !== type && !isAlike) throw new SpirvError(`%${id} is declared as ${declared}, but is a ${type}`);
    return value;
  }

  /** The image, sampler or other handle that the type is, however the IR spells it. */
  handle(id: Id): TargetType | undefined {
    return this.handles.get(id);
  }

  /** What a pointer type points to. Undefined for an untyped pointer and for other types. */
  pointeeId(id: Id): Id | undefined {
    const { op, operands } = this.parent.index.definition(id);
    return op === Op.TypePointer ? operands[1] : undefined;
  }

  source(id: Id, depth = 0): SourceType {
    const [type, handle, pointee] = [this.get(id), this.handle(id), this.pointeeId(id)];
    if (handle) return spirvHandleSource(handle);
    if (type.kind !== 'pointer') return hasOpenclName(type) ? sourceTypeOf(type) : parseSourceType('int');
    const isKnown = pointee !== undefined && depth < 8 && this.get(pointee).kind !== 'function';
    return {
      kind: 'pointer',
      pointee: isKnown ? this.source(pointee, depth + 1) : parseSourceType('char'),
      addressSpace: type.addressSpace,
    };
  }

  add(inst: SpirvInst): void {
    const id = inst.op === Op.TypeForwardPointer ? inst.operands[0] : inst.id;
    const type = this.translate(inst);
    const depth =
      1 +
      (type.parts.length
        ? inst.operands.reduce((deepest, part) => Math.max(deepest, this.depths.get(part) ?? 0), 0)
        : 0);
    if (depth > MAX_DEPTH) throw new SpirvError(`types nest more than ${MAX_DEPTH} deep`);
    this.depths.set(id, depth);
    if (type.kind === 'target') this.handles.set(id, type);
    this.types.set(
      id,
      type.kind === 'target' && !this.parent.options.isFriendly ? pointerType(handleAddressSpace(type)) : type,
    );
  }

  private translate({ op, id, operands }: SpirvInst): Type {
    const { module, index } = this.parent;
    const [first, second] = operands;
    switch (op) {
      case Op.TypeVoid:
        return VOID;
      case Op.TypeBool:
        return I1;
      case Op.TypeInt:
        if (!first || first > 2 ** 16) throw new SpirvError(`InvalidBitWidth: Invalid bit width in input: ${first}`);
        return intType(first);
      case Op.TypeFloat:
        if (!FLOATS[operands.join()]) throw new SpirvError(`this ${first}-bit float format is not supported`);
        return FLOATS[operands.join()];
      case Op.TypeVector:
        if (!second || second > 2 ** 16) throw new SpirvError(`a vector cannot have ${second} components`);
        if (!['int', 'float', 'pointer'].includes(this.get(first).kind))
          throw new SpirvError(`a vector cannot hold a ${this.get(first)}`);
        return vectorType(this.get(first), second);
      case Op.TypeMatrix:
        if (this.get(first).kind !== 'vector' || second < 2 || second > 2 ** 8)
          throw new SpirvError('a matrix has from 2 to 256 columns, which are vectors');
        return arrayType(this.get(first), second);
      case Op.TypeArray:
        return arrayType(this.sized(first), this.number(second));
      case Op.TypeRuntimeArray:
        return arrayType(this.sized(first), 0);
      case Op.TypeStruct:
        return module.addStruct(
          index.name(id) || 'structtype',
          operands.map((field) => this.sized(field)),
          index.decoration(id, Decoration.CPacked) !== undefined,
        );
      case Op.TypeOpaque:
        return module.addStruct(decodeString(operands));
      case Op.TypePointer:
      case Op.TypeUntypedPointerKHR:
        return pointerType(addressSpaceOf(first));
      case Op.TypeForwardPointer:
        return pointerType(addressSpaceOf(second));
      case Op.TypeFunction:
        return functionType(
          this.result(first),
          operands.slice(1).map((param) => this.sized(param)),
        );
      case Op.TypeImage:
        return targetType('spirv.Image', [this.get(first)], [...operands.slice(1), 0].slice(0, IMAGE_TRAITS));
      case Op.TypeSampledImage:
        this.get(index.definition(first, Op.TypeImage).id);
        return sampledImageOf(this.handle(first)!);
      default: {
        const { name, operands: specs } = instructions.get(op)!;
        // The last operand may repeat.
        const isId = (at: number): boolean => isIdKind((specs[at] ?? specs.at(-1))?.kind ?? '');
        const isType = (word: number, at: number): boolean => isId(at) && this.types.has(word);
        const numbers = operands.flatMap((word, at) => (isType(word, at) ? [] : isId(at) ? this.number(word) : word));
        return targetType(
          `spirv.${name.slice('Type'.length)}`,
          operands.filter(isType).map((word) => this.get(word)),
          numbers,
        );
      }
    }
  }

  private number(id: Id): number {
    const number = numberOf(this.parent.constants.get(id));
    if (number === undefined) throw new SpirvError(`%${id} is not an integer constant`);
    return number;
  }
}

export function addressSpaceOf(storage: number): number {
  const addressSpace = OPENCL_STORAGE.indexOf(storage);
  if (addressSpace < 0) throw new SpirvError(`storage class ${storage} is not one of OpenCL's`);
  return addressSpace;
}
