/** What Vulkan asks of a module. */
import {
  addressSpaceOf,
  Argument,
  type Func,
  type GlobalVariable,
  I32,
  int,
  type MDNode,
  pointerType,
  type Type,
  type Value,
} from 'passmill';
import {
  AddressingModel,
  Capability,
  Decoration,
  ExecutionModel,
  MemoryModel,
  Op,
  StorageClass,
} from '../../../passes/spirv/enums.generated.ts';
import type { Version } from '../../../passes/spirv/grammar.ts';
import { isDescriptorArray, isEntryPoint, Space, SPEC_LENGTH } from '../../../passes/vulkan/interface.ts';
import { describe, pointeeOf } from '../../../passes/vulkan/memory/variables.ts';
import type { VulkanTarget } from '../../../passes/vulkan/target.ts';
import type { SpirvBuilder } from '../builder.ts';
import type { Id } from '../module.ts';
import { specConstant } from './calls.ts';
import type { Environment } from './environment.ts';
import type { ModuleWriter } from './module-writer.ts';

const STORAGE_CLASSES: Readonly<Record<number, StorageClass>> = {
  [Space.function]: StorageClass.Function,
  [Space.uniformConstant]: StorageClass.UniformConstant,
  [Space.workgroup]: StorageClass.Workgroup,
  [Space.input]: StorageClass.Input,
  [Space.output]: StorageClass.Output,
  [Space.private]: StorageClass.Private,
  [Space.storageBuffer]: StorageClass.StorageBuffer,
  [Space.uniform]: StorageClass.Uniform,
  [Space.pushConstant]: StorageClass.PushConstant,
};

/** The storage classes with an explicit layout, and what each needs to hold numbers of 8 and of 16 bits. */
const NARROW_STORAGE: Partial<Record<StorageClass, Readonly<Record<number, Capability | undefined>>>> = {
  [StorageClass.StorageBuffer]: { 8: Capability.StorageBuffer8BitAccess, 16: Capability.StorageBuffer16BitAccess },
  [StorageClass.Uniform]: {
    8: Capability.UniformAndStorageBuffer8BitAccess,
    16: Capability.UniformAndStorageBuffer16BitAccess,
  },
  [StorageClass.PushConstant]: { 8: Capability.StoragePushConstant8, 16: Capability.StoragePushConstant16 },
};

export class VulkanEnvironment implements Environment {
  readonly baseCapability = Capability.Shader;
  readonly addressingModel = AddressingModel.Logical;
  readonly memoryModel = MemoryModel.GLSL450;
  readonly minVersion: Version;
  readonly maxVersion: Version;

  constructor(private readonly target: Pick<VulkanTarget, 'minVersion' | 'maxVersion' | 'allowsExtension'>) {
    this.minVersion = target.minVersion;
    this.maxVersion = target.maxVersion;
  }

  allowsExtension(name: string): boolean {
    return this.target.allowsExtension(name);
  }

  storageClass(addressSpace: number): StorageClass | undefined {
    return STORAGE_CLASSES[addressSpace];
  }

  hasExplicitLayout(storage: StorageClass): boolean {
    return storage in NARROW_STORAGE;
  }

  executionModel(fn: Func): ExecutionModel | undefined {
    return isEntryPoint(fn) ? ExecutionModel.GLCompute : undefined;
  }

  typeOf(value: Value): Type {
    if (!(value instanceof Argument) || value.type.kind !== 'pointer') return value.type;
    const given = value.parent.isDeclaration ? value.parent.callers[0]?.operands[value.index] : undefined;
    const pointee = given ? describe(given).type : pointeeOf(value);
    return pointee ? pointerType(addressSpaceOf(value.type), pointee) : value.type;
  }

  resultTypeOf(fn: Func): Type {
    return fn.returnType;
  }

  variableType(variable: GlobalVariable, writer: ModuleWriter): Id | undefined {
    const { builder, types } = writer;
    const { valueType, addressSpace } = variable;
    const storage = types.storageClass(addressSpace);
    requireNarrowStorage(builder, storage, valueType);
    const specLength = variable.getMetadata(SPEC_LENGTH);
    if (valueType.kind !== 'array' || !(specLength || isDescriptorArray(variable))) return undefined;
    const element = types.pointeeId(pointerType(addressSpace, valueType.element));
    if (this.hasExplicitLayout(storage)) builder.decorate(element, Decoration.Block);
    const length = specLength ? specifiedLength(specLength, writer) : valueType.length && builder.int(valueType.length);
    if (!length) builder.capability(Capability.RuntimeDescriptorArray);
    const array = length ? builder.type(Op.TypeArray, element, length) : builder.type(Op.TypeRuntimeArray, element);
    return builder.pointerType(storage, array);
  }
}

function specifiedLength(node: MDNode, { builder, constants }: ModuleWriter): Id {
  const [count, factor] = [specConstant(constants, node.number(0), int(I32, 1)), node.number(1)!];
  return factor === 1 ? count : constants.emit(Op.IMul, builder.intType(32), [count, builder.int(factor)]);
}

function requireNarrowStorage(builder: SpirvBuilder, storage: StorageClass, type: Type): void {
  if (!NARROW_STORAGE[storage]) return;
  const capability = NARROW_STORAGE[storage][type.scalar.bits];
  if (capability !== undefined) builder.capability(capability);
  for (const part of new Set(type.parts)) requireNarrowStorage(builder, storage, part);
}
