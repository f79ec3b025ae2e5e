/** LLVM types as SPIR-V types. */
import {
  type ArrayType,
  type DataLayout,
  I8,
  memberType,
  pointerType,
  type PointerType,
  type StructType,
  type TargetType,
  type Type,
} from 'passmill';
import { isPadding, withParts } from 'passmill/low-level';
import {
  AddressingModel,
  Capability,
  Decoration,
  Dim,
  Op,
  Scope,
  type StorageClass,
} from '../../../passes/spirv/enums.generated.ts';
import { instructions } from '../../../passes/spirv/grammar.ts';
import { handleType } from '../../../passes/spirv/handles.ts';
import { isLegalVector, maxVectorLength, storedBits } from '../../../passes/spirv/legal-types.ts';
import { Section, type SpirvBuilder } from '../builder.ts';
import { encodeString, type Id, SpirvError } from '../module.ts';
import { isIdKind } from '../operands.ts';
import type { Environment } from './environment.ts';

const BFLOAT16_ENCODING = 0;
const IMAGE_OPERANDS_WITHOUT_ACCESS = 6;

/** The types that LLVM has no spelling of its own for. */
const NAMED_TYPES =
  /^(Sampler|(Device)?Event|ReserveId|Queue|Pipe(Storage)?|NamedBarrier|CooperativeMatrixKHR|\w+(INTEL|ALTERA))$/;

const isCooperativeMatrix = ({
  typeParams: [component],
  intParams: [scope, rows, columns, use],
}: TargetType): boolean =>
  component?.bits > 1 && component.kind !== 'vector' && scope === Scope.Subgroup && rows * columns > 0 && use <= 2;

const isNamedStruct = (type: Type): boolean => type.kind === 'struct' && type.name !== undefined;

const concreteTypes = new WeakMap<Type, Type>();

/** The type with every opaque pointer in it made a pointer to `i8`, so that two spellings of one type compare equal. */
export function concrete(type: Type): Type {
  if (type.bits) return type;
  let known = concreteTypes.get(type);
  if (!known) {
    if (type.kind === 'pointer' && !type.pointee) known = pointerType(type.addressSpace, I8);
    else
      known =
        !type.parts.length || isNamedStruct(type)
          ? type
          : (handleType(type) ?? withParts(type, type.parts.map(concrete)));
    concreteTypes.set(type, known);
  }
  return known;
}

/** Whether `typed` is `type` with pointees given to its opaque pointers. */
export function refines(typed: Type, type: Type): boolean {
  if (typed === type || typed === concrete(type)) return true;
  if (type.kind === 'pointer' && !type.pointee)
    return typed.kind === 'pointer' && typed.addressSpace === type.addressSpace;
  return (
    typed.kind === type.kind &&
    typed.parts.length === type.parts.length &&
    withParts(type, typed.parts) === typed &&
    type.parts.every((part, index) => refines(typed.parts[index], part))
  );
}

export const concreteMember = (type: Type, index: number): Type => concrete(memberType(type, index)!);

export class TypeWriter {
  private readonly plain = new Map<Type, Id>();
  private readonly laidOut = new Map<Type, Id>();
  /** The structs whose fields are being written, and the pointers that wait for them. */
  private readonly open = new Set<Type>();
  private readonly forwarded: { pointer: PointerType; id: Id }[] = [];
  private readonly isKernel: boolean;
  private readonly maxVectorLength: number;

  constructor(
    private readonly builder: SpirvBuilder,
    private readonly environment: Environment,
    private readonly layout: DataLayout,
  ) {
    this.isKernel = environment.baseCapability === Capability.Kernel;
    this.maxVectorLength = maxVectorLength(!this.isKernel, environment);
  }

  /** With `laidOut`, the variant that states its offsets and strides. */
  id(type: Type, laidOut = false): Id {
    const isVariant = laidOut && (type.kind === 'array' || type.kind === 'struct');
    return (isVariant ? this.laidOut : this.plain).get(type) ?? this.add(type, isVariant);
  }

  private add(type: Type, isVariant: boolean): Id {
    const same = concrete(type);
    const id = same === type ? this.declare(type, isVariant) : this.id(same, isVariant);
    (isVariant ? this.laidOut : this.plain).set(type, id);
    while (!this.open.size && this.forwarded.length) this.completePointer(this.forwarded.pop()!);
    return id;
  }

  storageClass(addressSpace: number): StorageClass {
    const storage = this.environment.storageClass(addressSpace);
    if (storage === undefined) throw new SpirvError(`address space ${addressSpace} has no SPIR-V storage class`);
    return storage;
  }

  /** The type of what a pointer points to, as it lies in memory. */
  pointeeId(pointer: PointerType): Id {
    return this.id(pointer.pointee!, this.environment.hasExplicitLayout(this.storageClass(pointer.addressSpace)));
  }

  isUntyped({ pointee }: PointerType): boolean {
    return this.environment.isUntyped?.(pointee!) ?? false;
  }

  private declare(type: Type, laidOut: boolean): Id {
    const { builder } = this;
    switch (type.kind) {
      case 'void':
        return builder.type(Op.TypeVoid);
      case 'int':
        if (type.bits > 64) throw new SpirvError(`InvalidBitWidth: Invalid bit width in input: ${type.bits}`);
        return type.bits === 1 ? builder.type(Op.TypeBool) : builder.intType(storedBits(type.bits));
      case 'float':
        if (type.bits > 64) break;
        return type.format === 'bfloat'
          ? builder.type(Op.TypeFloat, 16, BFLOAT16_ENCODING)
          : builder.type(Op.TypeFloat, type.bits);
      case 'vector':
        if (type.scalable) break;
        if (this.isVector(type)) return builder.type(Op.TypeVector, this.id(type.element), type.length);
        // Padded, since LLVM rounds the size of a vector up to a power of two.
        return builder.type(Op.TypeArray, this.id(type.element), this.length(2 ** Math.ceil(Math.log2(type.length))));
      case 'array':
        return this.array(type, laidOut);
      case 'struct':
        return this.struct(type, laidOut);
      case 'pointer':
        return this.pointer(type);
      case 'function':
        if (type.variadic)
          throw new SpirvError(
            "UnsupportedVarArgFunction: Variadic functions other than 'printf' are not supported in SPIR-V.",
          );
        return builder.type(Op.TypeFunction, ...type.parts.map((part) => this.id(part)));
      case 'target':
        return this.handle(type);
    }
    throw new SpirvError(
      `InvalidModule: Invalid SPIR-V module: LLVM module contains ${type} type, which doesn't have a counterpart in SPIR-V`,
    );
  }

  /** Whether SPIR-V has this vector type. The others are written as arrays. */
  isVector(type: Type): boolean {
    return type.kind === 'vector' && isLegalVector(type, this.maxVectorLength);
  }

  private length(length: number): Id {
    return this.builder.int(length, this.environment.addressingModel === AddressingModel.Physical64 ? 64 : 32);
  }

  private array(type: ArrayType, laidOut: boolean): Id {
    const element = this.id(type.element, laidOut);
    // A kernel has no array without a length. Indexing past the end of one that has a length does what is meant.
    const [op, operands] =
      type.length || this.isKernel || !laidOut
        ? [Op.TypeArray, [element, this.length(type.length || 1)]]
        : [Op.TypeRuntimeArray, [element]];
    if (!laidOut) return this.builder.type(op, ...operands);
    const id = this.builder.declare(op, 0, operands);
    this.builder.decorate(id, Decoration.ArrayStride, this.layout.allocSize(type.element));
    return id;
  }

  private struct(type: StructType, laidOut: boolean): Id {
    const { builder } = this;
    if (type.opaque) return builder.type(Op.TypeOpaque, ...encodeString(String(type.name)));
    if (this.isKernel) this.checkLayout(type);
    this.open.add(type);
    const members = [...type.fields.keys()].filter((index) => !laidOut || !isPadding(type.fields[index]));
    const fields = members.map((index) => this.id(type.fields[index], laidOut));
    this.open.delete(type);
    const id = builder.declare(Op.TypeStruct, 0, fields);
    if (typeof type.name === 'string') builder.name(id, type.name);
    if (laidOut)
      members.forEach((index, at) =>
        builder.decorateMember(id, at, Decoration.Offset, this.layout.memberOffset(type, index)),
      );
    else if (type.packed && this.isKernel) builder.decorate(id, Decoration.CPacked);
    return id;
  }

  /** A kernel's structs state no offsets, so a field that is written as another type must not move the others. */
  private checkLayout(type: StructType): void {
    const { offsets } = this.layout.structLayout(type);
    type.fields.forEach((field, index) => {
      const isEmptyArray = field.kind === 'array' && !field.length && index + 1 < type.fields.length;
      const followsPadding = (): boolean =>
        index > 0 && offsets[index] > offsets[index - 1] + this.layout.allocSize(type.fields[index - 1]);
      if (isEmptyArray || (field.kind === 'vector' && field.length > 1 && !this.isVector(field) && followsPadding())) {
        throw new SpirvError(`the ${field} field of ${type} has no SPIR-V type with the same layout`);
      }
    });
  }

  private pointer(type: PointerType): Id {
    const { builder } = this;
    const storage = this.storageClass(type.addressSpace);
    if (type.pointee!.kind === 'function')
      builder.requirements.capability(Capability.FunctionPointersINTEL, 'a pointer to a function');
    if (this.isUntyped(type)) {
      // Declared ahead of the pointer, as it would be ahead of a typed one.
      if (type.pointee!.bits) this.id(type.pointee!);
      return builder.type(Op.TypeUntypedPointerKHR, storage);
    }
    if (!this.open.size || !this.holdsOpenStruct(type.pointee!)) {
      const pointee = this.pointeeId(type);
      // A pointee that holds this pointer has declared it.
      return this.plain.get(type) ?? builder.pointerType(storage, pointee);
    }
    const id = builder.newId();
    builder.add(Section.ForwardPointers, Op.TypeForwardPointer, 0, [id, storage]);
    this.forwarded.push({ pointer: type, id });
    return id;
  }

  private holdsOpenStruct(type: Type): boolean {
    if (type.kind === 'pointer' || this.plain.has(type)) return false;
    return this.open.has(type) || type.parts.some((part) => this.holdsOpenStruct(part));
  }

  private completePointer({ pointer, id }: { pointer: PointerType; id: Id }): void {
    this.builder.declare(Op.TypePointer, 0, [this.storageClass(pointer.addressSpace), this.pointeeId(pointer)], id);
  }

  private checkImage(type: TargetType, kind: string): void {
    const [{ kind: texelKind, bits }] = type.typeParams;
    const [dim, depth, arrayed, multisampled, sampled, format] = type.intParams;
    const faults: [boolean, string][] = [
      [
        texelKind !== 'void' && !((texelKind === 'int' && bits > 1) || texelKind === 'float'),
        'texels of void or a number type',
      ],
      [depth > 2 || arrayed > 1 || multisampled > 1 || sampled > 2, 'a depth and a usage up to 2, and flags of 0 or 1'],
      [kind.includes('Sampled') && (sampled === 2 || dim === Dim.Buffer), 'an image that can be sampled'],
      [this.isKernel && (sampled === 2 || format > 0), 'no format and no storage usage in a kernel'],
    ];
    const fault = faults.find(([isFaulty]) => isFaulty);
    if (fault) throw new SpirvError(`${type} must have ${fault[1]}`);
  }

  private handle(type: TargetType): Id {
    const { builder } = this;
    const kind = type.name.replace(/^spirv\./, '');
    if (/^(Signed|Sampled|SignedSampled)?Image$/.test(kind) && type.typeParams.length === 1) {
      const [texel] = type.typeParams;
      this.checkImage(type, kind);
      const sampledType = kind.startsWith('Signed') ? builder.intType(texel.bits, true) : this.id(texel);
      const traits = this.isKernel ? type.intParams : type.intParams.slice(0, IMAGE_OPERANDS_WITHOUT_ACCESS);
      const image = builder.type(Op.TypeImage, sampledType, ...traits);
      return kind.includes('Sampled') ? builder.type(Op.TypeSampledImage, image) : image;
    }
    const entry = kind === type.name ? undefined : instructions.get(`Type${kind}`);
    if (!entry) throw new SpirvError(`${type} has no SPIR-V form`);
    if (entry.value === Op.TypeCooperativeMatrixKHR && !isCooperativeMatrix(type))
      throw new SpirvError(`${type} needs a number type, the scope Subgroup (3), its rows, its columns and a use`);
    if (!NAMED_TYPES.test(kind)) throw new SpirvError(`${type} has no SPIR-V form`);
    const numbers = type.intParams.map((value, index) =>
      isIdKind(entry.operands[type.typeParams.length + index]?.kind ?? '') ? builder.int(value) : value,
    );
    return builder.type(entry.value, ...type.typeParams.map((param) => this.id(param)), ...numbers);
  }
}
