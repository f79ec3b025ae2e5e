/** The environment of OpenCL: kernels with physical addresses. */
import {
  AddressSpace,
  Argument,
  type Func,
  I8,
  type Module,
  option,
  options,
  type OptionsOf,
  type PointeeHint,
  type PointeeTypeInfo,
  pointerType,
  type Session,
  type Type,
  type Value,
} from 'passmill';
import { inferPointeeTypes } from 'passmill/low-level';
import {
  AddressingModel,
  Capability,
  ExecutionModel,
  MemoryModel,
  type StorageClass,
} from '../../../passes/spirv/enums.generated.ts';
import { FIRST_VERSION, type Version } from '../../../passes/spirv/grammar.ts';
import { kernelArgument, openclPointeeHint } from '../../../passes/generic/convert/opencl-pointees.ts';
import { instructionPointeeHint } from '../../../passes/spirv/pointees.ts';
import { blockPointeeHint } from '../../../passes/opencl/builtins/enqueue.ts';
import { SpirvTarget } from '../../../passes/spirv/target.ts';
import { openclTriple } from '../../../passes/opencl/triple.ts';
import type { SpirvModule } from '../module.ts';
import { OPENCL_STORAGE } from '../storage-classes.ts';
import type { Environment } from './environment.ts';
import { type ModuleWriter, writeSpirv } from './module-writer.ts';

const DEVICE_AND_HOST_SPACES = [5, 6];

/** How a kernel's arguments are used counts for more than how they were declared, since it saves casts. */
const mangledPointeeHint: PointeeHint = (fn) => (fn.isKernel ? undefined : openclPointeeHint(fn));

export const TranslatorOptions = options({
  intrinsicPrefixes: {
    flag: 'spirv-allow-unknown-intrinsics',
    help: 'Import the intrinsics that cannot be lowered as functions; with =A,B only those whose names start so',
    parse: (given) => given.flatMap((text) => (text === 'true' ? '' : text.split(','))),
  },
  preservesArgumentTypes: option.switch(
    'preserve-ocl-kernel-arg-type-metadata-through-string',
    "Keep the names of kernels' argument types in OpString",
  ),
});

class OpenclEnvironment implements Environment {
  readonly baseCapability = Capability.Kernel;
  readonly addressingModel: AddressingModel;
  readonly memoryModel: MemoryModel;
  readonly minVersion: Version;
  readonly maxVersion: Version;
  readonly isUntyped: Environment['isUntyped'];
  private readonly pointees: PointeeTypeInfo;

  constructor(
    module: Module,
    private readonly target: SpirvTarget,
    private readonly given: OptionsOf<typeof TranslatorOptions>,
  ) {
    const { version, pointerBits } = openclTriple(module, target);
    this.addressingModel = pointerBits === 32 ? AddressingModel.Physical32 : AddressingModel.Physical64;
    this.memoryModel = module.namedMetadata.get('spirv.MemoryModel')?.[0]?.number(1) ?? MemoryModel.OpenCL;
    this.pointees = inferPointeeTypes(module, [blockPointeeHint, mangledPointeeHint, instructionPointeeHint]);
    this.minVersion = version ?? FIRST_VERSION;
    this.maxVersion = version ?? target.maxVersion;
    if (target.allowsExtension('SPV_KHR_untyped_pointers')) {
      // The type is all that tells how much a parameter passes by value.
      const passed = new Set(
        module.functions.flatMap(({ attributes }) => attributes.params.map((set) => set.get('byval')?.value)),
      );
      // Pointers to arrays, vectors and handles stay typed too, as llvm-spirv has it.
      this.isUntyped = (pointee) =>
        !passed.has(pointee) && !['array', 'vector', 'target', 'function'].includes(pointee.kind);
    }
  }

  allowsExtension(name: string): boolean {
    return this.target.allowsExtension(name);
  }

  storageClass(addressSpace: number): StorageClass | undefined {
    const isGlobal =
      DEVICE_AND_HOST_SPACES.includes(addressSpace) && !this.allowsExtension('SPV_INTEL_usm_storage_classes');
    return OPENCL_STORAGE[isGlobal ? AddressSpace.global : addressSpace];
  }

  hasExplicitLayout(): boolean {
    return false;
  }

  executionModel(fn: Func): ExecutionModel | undefined {
    return fn.isKernel ? ExecutionModel.Kernel : undefined;
  }

  typeOf(value: Value): Type {
    const type = this.pointees.typeOf(value);
    if (!(value instanceof Argument) || !value.parent.isKernel || type.kind !== 'pointer' || type.pointee !== I8)
      return type;
    const declared = kernelArgument(value.parent, value.index);
    return declared?.kind === 'pointer' ? pointerType(type.addressSpace, declared.pointee) : type;
  }

  resultTypeOf(fn: Func): Type {
    return this.pointees.signatureOf(fn).result;
  }

  importsIntrinsic(name: string): boolean {
    return this.given.intrinsicPrefixes.some((prefix) => name.startsWith(prefix));
  }

  start({ builder }: ModuleWriter): void {
    builder.importSet('OpenCL.std');
  }

  finish({ builder, module }: ModuleWriter): void {
    for (const kernel of this.given.preservesArgumentTypes ? module.definitions : []) {
      for (const kind of ['kernel_arg_type', 'kernel_arg_type_qual']) {
        const items = kernel.getMetadata(kind)?.items;
        if (items) builder.string(`${kind}.${kernel.name}.${items.map((item) => `${item as string},`).join('')}`);
      }
    }
  }
}

/** The SPIR-V for a module that the `opencl-lowering` pipeline has run on. */
export function openclSpirv(module: Module, session: Session): SpirvModule {
  return writeSpirv(module, new OpenclEnvironment(module, session.get(SpirvTarget), session.get(TranslatorOptions)));
}
