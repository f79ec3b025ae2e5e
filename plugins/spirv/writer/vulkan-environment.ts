/** What Vulkan asks of a module. */
import type { Func, Module, Type, Value } from 'passmill';
import {
  AddressingModel,
  Capability,
  type ExecutionModel,
  MemoryModel,
  StorageClass,
} from '../../../passes/spirv/enums.generated.ts';
import type { Version } from '../../../passes/spirv/grammar.ts';
import { Space, stageOf, STAGES } from '../../../passes/vulkan/interface.ts';
import type { VulkanTarget } from '../../../passes/vulkan/target.ts';
import type { Environment } from './environment.ts';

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

const LAID_OUT = [StorageClass.StorageBuffer, StorageClass.Uniform, StorageClass.PushConstant];

export class VulkanEnvironment implements Environment {
  readonly baseCapability = Capability.Shader;
  readonly addressingModel = AddressingModel.Logical;
  readonly memoryModel = MemoryModel.GLSL450;
  readonly minVersion: Version;
  readonly maxVersion: Version;

  constructor(
    protected readonly module: Module,
    private readonly target: Pick<VulkanTarget, 'minVersion' | 'maxVersion' | 'allowsExtension'>,
  ) {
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
    return LAID_OUT.includes(storage);
  }

  executionModel(fn: Func): ExecutionModel | undefined {
    return STAGES[stageOf(fn) ?? ''];
  }

  typeOf(value: Value): Type {
    return value.type;
  }

  resultTypeOf(fn: Func): Type {
    return fn.returnType;
  }
}
