/** Derives the capabilities, extensions and version that a module needs from the instructions in it. */
import { Capability, Dim, GroupOperation, ImageFormat, ImageOperands, Op } from '../../passes/spirv/enums.generated.ts';
import {
  type Entry,
  enumerants,
  enumerantsIn,
  instructions,
  type OperandSpec,
  type Table,
  type Version,
  versionName,
} from '../../passes/spirv/grammar.ts';
import { isStandardLength } from '../../passes/spirv/legal-types.ts';
import { decodeString, type Definitions, type Id, SpirvError, type SpirvInst } from './module.ts';
import { forEachOperand } from './operands.ts';

/** What the consumer of a module accepts. */
export interface TargetLimits {
  /** OpenCL modules are kernels, Vulkan ones shaders. Neither may declare the other's capability. */
  readonly baseCapability: Capability.Kernel | Capability.Shader;
  readonly minVersion: Version;
  readonly maxVersion: Version;
  allowsExtension(name: string): boolean;
}

type ByWidth = Readonly<Record<number, Capability | undefined>>;
const INTEGERS: ByWidth = { 8: Capability.Int8, 16: Capability.Int16, 64: Capability.Int64 };
const FLOAT_MIN_MAX: ByWidth = {
  16: Capability.AtomicFloat16MinMaxEXT,
  32: Capability.AtomicFloat32MinMaxEXT,
  64: Capability.AtomicFloat64MinMaxEXT,
};
const FLOAT_ATOMICS: Partial<Record<Op, ByWidth>> = {
  [Op.AtomicFAddEXT]: {
    16: Capability.AtomicFloat16AddEXT,
    32: Capability.AtomicFloat32AddEXT,
    64: Capability.AtomicFloat64AddEXT,
  },
  [Op.AtomicFMinEXT]: FLOAT_MIN_MAX,
  [Op.AtomicFMaxEXT]: FLOAT_MIN_MAX,
};
const STORAGE_IMAGES: ByWidth = {
  [Dim.Dim1D]: Capability.Image1D,
  [Dim.Buffer]: Capability.ImageBuffer,
  [Dim.Rect]: Capability.ImageRect,
};

/** The instructions that `noteTypes` has rules for, even in a module without halves. */
const TYPED_CATEGORIES = ['Type-Declaration', 'Atomic', 'Non-Uniform'];
const TYPED_OPCODES = [Op.ImageRead, Op.ImageWrite, Op.ExtInstImport, Op.Dot];

/** What is known of an opcode that the module has. */
export interface Usage {
  readonly entry: Entry;
  /** Of its first enumeration among the operands, or -1. */
  readonly position: number;
  /** The values there with which the instruction has been seen to need nothing more. */
  readonly settled: Set<number> | undefined;
  readonly dependsOnTypes: boolean;
}

const tableOf = (kind: string): Table | undefined =>
  kind === 'LiteralSpecConstantOpInteger' ? instructions : enumerants(kind);
const isEnumerated = ({ kind }: OperandSpec): boolean => tableOf(kind) !== undefined;
const capabilityEntry = (key: Capability | string): Entry => enumerants('Capability')!.get(key)!;
const implied = (entry: Entry): Entry[] => [
  entry,
  ...entry.capabilities.flatMap((name) => implied(capabilityEntry(name))),
];

export class Requirements {
  private version: Version;
  private readonly capabilities = new Set<Capability>();
  private readonly extensions = new Set<string>();
  /** Entries that any of several capabilities enables. The choice waits until the rest of the module is known. */
  private readonly choices: Entry[] = [];
  private readonly seen = new Set<Entry>();
  private readonly isKernel: boolean;
  private hasHalf = false;

  constructor(
    private readonly limits: TargetLimits,
    private readonly definitions: Definitions,
  ) {
    this.version = limits.minVersion;
    this.isKernel = limits.baseCapability === Capability.Kernel;
    this.capability(limits.baseCapability);
  }

  /** Whether the target can have this instruction or enumerant, through its version or an allowed extension. */
  allows(entry: Entry): boolean {
    return (
      entry.version <= this.limits.maxVersion ||
      this.extensionsFor(entry).some((name) => this.limits.allowsExtension(name))
    );
  }

  needVersion(version: Version, what: string): void {
    if (version > this.limits.maxVersion) {
      throw new SpirvError(
        `RequiresVersion: Cannot fulfill SPIR-V version restriction:\nSPIR-V version was restricted to at most ` +
          `${versionName(this.limits.maxVersion)} (${this.limits.maxVersion}) but a construct from the input requires ` +
          `SPIR-V version ${versionName(version)} (${version}) or above, for ${what}`,
      );
    }
    this.version = Math.max(this.version, version);
  }

  extension(name: string, what = 'the module'): void {
    if (!this.limits.allowsExtension(name)) {
      throw new SpirvError(
        `RequiresExtension: Feature requires the following SPIR-V extension:\n${name}\nNOTE: ${what} needs it`,
      );
    }
    this.extensions.add(name);
  }

  capability(capability: Capability | undefined, what?: string): void {
    if (capability === undefined || this.capabilities.has(capability)) return;
    const entry = capabilityEntry(capability);
    if (!this.suitsTarget(entry))
      throw new SpirvError(`${what ?? entry.name} is not available to ${this.isKernel ? 'kernels' : 'shaders'}`);
    this.enable(entry, what ?? `the ${entry.name} capability`);
    this.capabilities.add(capability);
    // Implied capabilities need not be declared, but OpenCL tools list them.
    if (this.isKernel) for (const name of entry.capabilities) this.capability(capabilityEntry(name).value);
  }

  noteInstruction(inst: SpirvInst, usage: Usage): void {
    // Loads, stores and decorations repeat a few values of their one enumeration.
    if (usage.settled && !usage.settled.has(inst.operands[usage.position])) this.noteEnumerants(inst, usage);
    if (usage.dependsOnTypes || this.hasHalf) this.noteTypes(inst, usage.entry);
  }

  /** For the first instruction with this opcode. */
  noteOpcode(op: Op): Usage {
    const entry = instructions.get(op)!;
    this.noteEntry(entry, `Op${entry.name}`);
    const position = entry.operands.findIndex(isEnumerated);
    const dependsOnTypes =
      TYPED_CATEGORIES.includes(entry.category) ||
      TYPED_OPCODES.includes(op) ||
      (op >= Op.SDot && op <= Op.SUDotAccSat);
    return { entry, position, settled: position < 0 ? undefined : new Set<number>(), dependsOnTypes };
  }

  private noteEnumerants(inst: SpirvInst, { entry, position, settled }: Usage): void {
    let count = 0;
    forEachOperand(inst, this.definitions, (kind, at) => {
      const table = tableOf(kind);
      if (table) count += at === position ? 1 : 2;
      for (const used of (table && enumerantsIn(table, inst.operands[at])) ?? []) {
        // Only metadata asks a kernel for these, and then the module is for a consumer that takes them.
        const isShaderOnly = (kind === 'Decoration' || kind === 'MemoryModel') && used.capabilities.join() === 'Shader';
        if (this.isKernel && isShaderOnly) this.capabilities.add(Capability.Shader);
        if (!this.seen.has(used)) this.noteEntry(used, `${kind} ${used.name}`);
      }
    });
    const isLast = !entry.operands.slice(position + 1).some(isEnumerated);
    if (count <= 1 && isLast) settled!.add(inst.operands[position]);
  }

  resolve(): { version: Version; capabilities: Capability[]; extensions: string[] } {
    for (const entry of this.choices) {
      const declared = [...this.capabilities].flatMap((capability) => implied(capabilityEntry(capability)));
      const options = entry.capabilities.map(capabilityEntry);
      if (options.some((option) => declared.includes(option))) continue;
      const suitable = options.filter((option) => this.suitsTarget(option));
      this.capability((suitable.find((option) => this.allows(option)) ?? suitable[0] ?? options[0]).value, entry.name);
    }
    for (const entry of this.seen) {
      if (entry.lastVersion < this.version)
        throw new SpirvError(`${entry.name} was removed after SPIR-V ${versionName(entry.lastVersion)}`);
    }
    return {
      version: this.version,
      capabilities: [...this.capabilities].sort((a, b) => a - b),
      extensions: [...this.extensions].sort(),
    };
  }

  private suitsTarget(capability: Entry): boolean {
    const other = this.isKernel ? Capability.Shader : Capability.Kernel;
    return !implied(capability).some((entry) => entry.value === other);
  }

  private extensionsFor(entry: Entry): readonly string[] {
    return entry.extensions.length
      ? entry.extensions
      : entry.capabilities.flatMap((name) => capabilityEntry(name).extensions);
  }

  /** Raises the version, or failing that declares an extension. */
  private enable(entry: Entry, what: string): void {
    const { extensions, version } = entry;
    const allowed = extensions.find((name) => this.limits.allowsExtension(name));
    if (version <= this.limits.maxVersion) this.needVersion(version, what);
    else if (allowed) this.extension(allowed);
    else if (extensions.length && version === Infinity) this.extension(extensions[0], what);
    else if (version < Infinity && !this.allows(entry)) this.needVersion(version, what);
  }

  private noteEntry(entry: Entry, what: string): void {
    this.enable(entry, what);
    if (entry.capabilities.length === 1) this.capability(capabilityEntry(entry.capabilities[0]).value, what);
    else if (entry.capabilities.length) this.choices.push(entry);
    this.seen.add(entry);
  }

  /** The rules that the specification gives in prose, because they depend on widths and types. */
  private noteTypes({ op, type, operands }: SpirvInst, entry: Entry): void {
    switch (op) {
      case Op.TypeInt:
        return this.capability(INTEGERS[operands[0]]);
      case Op.TypeFloat:
        if (operands.length > 1) return;
        this.hasHalf ||= operands[0] === 16;
        if (operands[0] === 16) this.capability(this.isKernel ? Capability.Float16Buffer : Capability.Float16);
        return this.capability(operands[0] === 64 ? Capability.Float64 : undefined);
      case Op.TypeVector:
        if (!isStandardLength(operands[1]))
          return this.capability(
            this.limits.allowsExtension('SPV_EXT_long_vector') ? Capability.LongVectorEXT : Capability.VectorAnyINTEL,
          );
        return this.capability(operands[1] > 4 ? Capability.Vector16 : undefined, `a vector of ${operands[1]}`);
      case Op.TypeImage:
        return this.noteImage(operands);
      case Op.ImageRead:
      case Op.ImageWrite:
        if (this.isKernel)
          return this.capability(
            operands[op === Op.ImageRead ? 2 : 3] & ImageOperands.Lod ? Capability.ImageMipmap : undefined,
          );
        if (this.definitions.typeOf(operands[0])?.operands[6] !== ImageFormat.Unknown) return;
        return this.capability(
          op === Op.ImageRead ? Capability.StorageImageReadWithoutFormat : Capability.StorageImageWriteWithoutFormat,
        );
      case Op.GroupNonUniformBroadcast:
      case Op.GroupNonUniformQuadBroadcast:
        if (this.definitions.get(operands[2])?.op !== Op.Constant)
          this.needVersion(0x10500, 'a broadcast from a lane that is no constant');
        return;
      case Op.ExtInstImport:
        if (decodeString(operands).startsWith('NonSemantic.') && this.version < 0x10600)
          this.extension('SPV_KHR_non_semantic_info');
        return;
    }
    if (this.hasHalf && this.isHalf(type)) this.capability(Capability.Float16);
    if (op >= Op.SDot && op <= Op.SUDotAccSat) this.noteDotInput(this.definitions.typeOf(operands[0]));
    else if (op === Op.Dot && this.definitions.get(type)?.operands.length === 2)
      this.capability(Capability.BFloat16DotProductKHR);
    else if (entry.category === 'Atomic') {
      const value = op === Op.AtomicStore ? this.definitions.typeOf(operands[3]) : this.definitions.get(type);
      if (value?.op === Op.TypeFloat) this.capability(FLOAT_ATOMICS[op]?.[value.operands[0]], `Op${entry.name}`);
      else if (value?.op === Op.TypeInt && value.operands[0] === 64) this.capability(Capability.Int64Atomics);
    } else if (op >= Op.GroupNonUniformIAdd && op <= Op.GroupNonUniformLogicalXor) {
      const clustered = operands[1] === GroupOperation.ClusteredReduce;
      this.capability(clustered ? Capability.GroupNonUniformClustered : Capability.GroupNonUniformArithmetic);
    }
  }

  private noteDotInput(input: SpirvInst | undefined): void {
    if (input?.op !== Op.TypeVector) return this.capability(Capability.DotProductInput4x8BitPacked);
    const isBytes = input.operands[1] === 4 && this.definitions.get(input.operands[0])!.operands[0] === 8;
    this.capability(isBytes ? Capability.DotProductInput4x8Bit : Capability.DotProductInputAll);
  }

  /** Float16Buffer allows pointers to halves, but no values. */
  private isHalf(id: Id): boolean {
    const type = this.definitions.get(id);
    if (type?.op === Op.TypeVector) return this.isHalf(type.operands[0]);
    return type?.op === Op.TypeFloat && type.operands.join() === '16';
  }

  private noteImage([sampledType, dim, , arrayed, multisampled, sampled, , access]: number[]): void {
    if (this.isKernel) {
      this.capability(Capability.ImageBasic);
      if (access === 2) this.capability(Capability.ImageReadWrite);
      if (multisampled) this.capability(Capability.ImageMipmap);
      // The type alone tells that the module is for a consumer that has this extension.
      if (
        this.definitions.get(sampledType)!.op === Op.TypeInt &&
        this.definitions.get(sampledType)!.operands[0] === 64
      ) {
        this.capabilities.add(Capability.Int64ImageEXT);
        this.extensions.add('SPV_EXT_shader_image_int64');
      }
      return;
    }
    const isStorage = sampled === 2;
    if (isStorage) this.capability(STORAGE_IMAGES[dim]);
    if (dim === Dim.Cube && arrayed)
      this.capability(isStorage ? Capability.ImageCubeArray : Capability.SampledCubeArray);
    if (isStorage && multisampled) this.capability(Capability.StorageImageMultisample);
    if (isStorage && multisampled && arrayed) this.capability(Capability.ImageMSArray);
    if (this.definitions.get(sampledType)?.operands[0] === 64) this.capability(Capability.Int64ImageEXT);
  }
}
