/** Translates an OpenCL SPIR-V module to SPIR-V friendly IR, with the opaque pointers and attributes of LLVM 21. */
import {
  attribute,
  type Attribute,
  AttributeList,
  AttributeSet,
  declareIntrinsic,
  type Func,
  type GlobalValue,
  I8,
  type MDNode,
  Module,
  numberOf,
  Source,
  type SourceLocation,
  stringAttribute,
  tuple,
  UserError,
} from 'passmill';
import { intrinsicName, intrinsicNamed } from 'passmill/low-level';
import { FLOAT_CONTROL, floatControlOf } from '../../../passes/opencl/float-controls.ts';
import { type Literal, literalNode } from '../../../passes/spirv/dialect.ts';
import { AddressingModel, Capability, Decoration, FunctionControl, Op } from '../../../passes/spirv/enums.generated.ts';
import { instructions } from '../../../passes/spirv/grammar.ts';
import { FUNCTION_CONTROLS, PARAMETER_ATTRIBUTES } from '../attributes.ts';
import { decodeString, type Id, opName, SpirvError, type SpirvInst, type SpirvModule } from '../module.ts';
import { forEachOperand, isIdKind } from '../operands.ts';
import { Annotations } from './annotations.ts';
import { OperandChecker } from './check-operands.ts';
import { ConstantReader, linkageOf } from './constants.ts';
import { FunctionReader } from './function-reader.ts';
import { LineReader } from './lines.ts';
import { describeArguments, describeModule, readExecutionModes } from './metadata.ts';
import { type Extent, ModuleIndex } from './module-index.ts';
import { TypeReader } from './types.ts';

export interface ReadOptions {
  /** Give handles `target` types and keep all decorations. Otherwise handles are pointers, as OpenCL drivers expect. */
  readonly isFriendly: boolean;
  /** Leave specialization constants open, as calls of `__spirv_SpecConstant`. Otherwise they get their defaults. */
  readonly keepsSpecConstants?: boolean;
  /** The bits of the values that specialization constants are to have, by their ids. */
  readonly specConstants?: ReadonlyMap<number, bigint>;
  readonly preservesArgumentTypes?: boolean;
  readonly namesArguments?: boolean;
}

const LLVM_VERSION = 21;
const VECTOR_LAYOUT = 'i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1';

/** Offsets are words of the binary. Every later message about the module, the verifier's too, names that word or its line. */
class WordSource extends Source {
  constructor(
    name: string,
    private readonly index: ModuleIndex,
  ) {
    super(name, '');
  }

  override locate(offset: number): SourceLocation {
    const { module, offsets } = this.index;
    const place = module.placeOf?.(module.instructions[offsets.indexOf(offset)]);
    return place ? { file: this.name, ...place } : { file: `${this.name}: word ${offset}`, line: 0, column: 0 };
  }
}

export class ModuleReader {
  readonly module: Module;
  readonly index: ModuleIndex;
  readonly types = new TypeReader(this);
  readonly constants = new ConstantReader(this);
  readonly annotations: Annotations;
  readonly lines: LineReader;
  readonly checker: OperandChecker;
  /** Which instruction is being read. */
  position = 0;

  constructor(
    spirv: SpirvModule,
    name: string,
    readonly options: ReadOptions,
  ) {
    this.index = new ModuleIndex(spirv);
    this.module = new Module(name, new WordSource(name, this.index));
    this.checker = new OperandChecker(this.index.definitions);
    this.annotations = new Annotations(this.module);
    this.lines = new LineReader(this.module, this.index);
  }

  read(): Module {
    const { module, index } = this;
    try {
      this.readTarget();
      this.readDeclarations();
      for (const [id, { start, end, hasBody }] of index.extents) {
        const fn = this.functionAt(id);
        if (hasBody && !fn.isIntrinsic) new FunctionReader(this, fn).read(start, end);
      }
      this.position = 0;
      readExecutionModes(this);
      describeModule(this);
      this.annotations.finish();
      return module;
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      const inst = index.module.instructions[this.position];
      const message = error.message.replace(/%(\d+)/g, (id, number) => index.module.spellings?.[number] ?? id);
      throw new UserError(
        this.position && inst ? `${opName(inst.op)}: ${message}` : message,
        module.source!.locate(index.offsets[this.position] ?? 0),
      );
    }
  }

  /** In bytes; 0 if the id has none. */
  alignmentOf(id: Id): number {
    const [byId] = this.index.decoration(id, Decoration.AlignmentId) ?? [];
    return (byId ? numberOf(this.constants.get(byId)) : this.index.decoration(id, Decoration.Alignment)?.[0]) ?? 0;
  }

  /** A `!spirv.Decorations` list of the id's decorations but those in `except`. Undefined if it would be empty. */
  decorationList(id: Id, except: readonly Decoration[] = []): MDNode | undefined {
    const nodes = this.index
      .decorationsOf(id)
      .filter(([kind]) => !except.includes(kind))
      .sort((a, b) => a[0] - b[0])
      .map((words) => {
        const operands = [id, ...words];
        const items: Literal[] = [];
        forEachOperand({ op: Op.Decorate, type: 0, id: 0, operands }, this.index.definitions, (kind, at) => {
          if (at)
            items.push(
              kind === 'LiteralString'
                ? decodeString(operands, at)
                : isIdKind(kind)
                  ? this.constants.get(operands[at])
                  : operands[at],
            );
        });
        return literalNode(...items);
      });
    return nodes.length ? tuple(nodes) : undefined;
  }

  private readTarget(): void {
    const { module, index } = this;
    const [addressing] = index.all(Op.MemoryModel)[0]?.operands ?? [];
    if (addressing === undefined) throw new SpirvError('the module has no OpMemoryModel');
    if (
      index.all(Op.Capability).some(({ operands }) => operands[0] === Capability.Shader) &&
      addressing === AddressingModel.Logical
    ) {
      throw new SpirvError('this is a Vulkan shader; only OpenCL modules can be read as LLVM IR');
    }
    const is32 = addressing === AddressingModel.Physical32;
    module.triple = `${is32 ? 'spir' : 'spir64'}-unknown-unknown`;
    module.dataLayoutText = `e-${is32 ? 'p:32:32-' : ''}${VECTOR_LAYOUT}`;
    module.dialect.require(LLVM_VERSION);
  }

  /** Reads types, constants, variables and signatures. */
  private readDeclarations(): void {
    const { types, constants } = this;
    const all = this.index.module.instructions;
    for (; this.position < all.length; this.position++) {
      const inst = all[this.position];
      const { name, category } = instructions.get(inst.op)!;
      if (name.startsWith('Type')) types.add(inst);
      else if (category === 'Constant-Creation' || name.startsWith('Constant') || inst.op === Op.Undef)
        constants.add(inst);
      else if (inst.op === Op.Variable || inst.op === Op.UntypedVariableKHR) {
        if (!constants.deferVariable(inst)) this.describeGlobal(inst.id, constants.addVariable(inst));
      } else if (inst.op === Op.Function) {
        const extent = this.index.extents.get(inst.id);
        if (extent?.start !== this.position) throw new SpirvError(`%${inst.id} has no end, or is defined twice`);
        this.functionAt(inst.id);
        this.position = extent.end;
      }
    }
    constants.finish();
  }

  /** The function with this id. A constant may ask for it ahead of its definition. */
  functionAt(id: Id): Func {
    const { index } = this;
    const extent = index.extents.get(index.definition(id, Op.Function).id);
    if (!extent) throw new SpirvError('the function has no OpFunctionEnd');
    return (this.constants.find(id) as Func | undefined) ?? this.readSignature(index.definition(id), extent);
  }

  private describeGlobal(id: Id, global: GlobalValue): void {
    global.sourceOffset = this.index.offsets[this.position];
    if (global.name.startsWith('__spirv_BuiltIn')) return;
    for (const text of this.index.annotations(id)) this.annotations.addToGlobal(global, text);
    const absorbed = [
      Decoration.UserSemantic,
      ...(global.valueType.kind === 'function' ? [Decoration.LinkageAttributes, Decoration.FuncParamAttr] : []),
    ];
    if (this.options.isFriendly) global.setMetadata('spirv.Decorations', this.decorationList(id, absorbed));
  }

  private readSignature({ id, operands: [control, typeId] }: SpirvInst, { parameters, hasBody }: Extent): Func {
    const entryName = this.index.entryNames.get(id);
    const { module, index, types, constants } = this;
    const type = types.get(typeId);
    if (type.kind !== 'function' || type.params.length !== parameters.length)
      throw new SpirvError('the parameters do not match the function type');
    const linked = index.decoration(id, Decoration.LinkageAttributes);
    const name = entryName ?? (linked ? decodeString(linked) : index.name(id));
    // A writer made this body for an intrinsic that SPIR-V lacks.
    const helped =
      name.startsWith('spirv.llvm_') && type.result.kind !== 'struct'
        ? intrinsicNamed(name.slice('spirv.'.length).replaceAll('_', '.'))
        : undefined;
    if (helped?.overloaded?.some((at) => type.parts.at(at) === undefined))
      throw new SpirvError(`@${name} has too few parameters`);
    const declared = helped ? intrinsicName(helped.name, type.result, type.params) : name;
    if (declared.startsWith('llvm.') && (module.getGlobal(declared)?.valueType ?? type) !== type)
      throw new SpirvError(`@${declared} is declared twice, with different types`);
    const intrinsic = helped
      ? declareIntrinsic(module, helped.name, type.result, type.params)
      : name.startsWith('llvm.') && module.declare(name, type);
    if (intrinsic) {
      constants.set(id, intrinsic);
      return intrinsic;
    }

    // llvm-spirv 14 to 20 wrap each kernel in an entry point of the same name.
    const namesake = module.getGlobal(name);
    const yields = namesake && (entryName !== undefined || (linked && namesake.hasLocalLinkage));
    if (yields) namesake.name = '';
    const fn = module.addFunction(name, type, { callingConv: entryName === undefined ? 'spir_func' : 'spir_kernel' });
    if (yields) namesake.name = name;
    const demoted = yields ? namesake : fn.name !== name && hasBody ? fn : undefined;
    fn.linkage = entryName === undefined && hasBody ? linkageOf(linked) : 'external';
    if (demoted && !demoted.isDeclaration) demoted.linkage = 'internal';

    const controls =
      control & FunctionControl.OptNoneEXT ? (control & ~FunctionControl.Inline) | FunctionControl.DontInline : control;
    if (controls & FunctionControl.Inline && controls & FunctionControl.DontInline)
      throw new SpirvError('Inline and DontInline exclude each other');
    const own = FUNCTION_CONTROLS.flatMap(([attributeName, bit]) => (controls & bit ? attributeName : []));
    fn.attributes = new AttributeList(
      AttributeSet.of('nounwind', ...own),
      this.attributesOf(id),
      parameters.map((parameter) => this.attributesOf(parameter.id, parameter.type)),
    );
    const floatControl = floatControlOf(index.decorationsOf(id));
    if (floatControl !== undefined) fn.addAttributes(stringAttribute(FLOAT_CONTROL, String(floatControl)));
    parameters.forEach((parameter, at) => (fn.args[at].name = index.name(parameter.id)));
    constants.set(id, fn);
    if (entryName !== undefined) describeArguments(this, fn, parameters);
    const decorations = this.options.isFriendly ? parameters.map((parameter) => this.decorationList(parameter.id)) : [];
    if (decorations.some(Boolean))
      fn.setMetadata('spirv.ParameterDecorations', tuple(decorations.map((list) => list ?? tuple([]))));
    this.describeGlobal(id, fn);
    return fn;
  }

  /** Of a parameter with this type, or without one of a function's result. */
  private attributesOf(id: Id, typeId?: Id): AttributeSet {
    const { index, types } = this;
    const isPointer = typeId !== undefined && types.get(typeId).kind === 'pointer';
    const found: (Attribute | string)[] = [];
    for (const [kind, value] of index.decorationsOf(id)) {
      const [name] =
        (kind === Decoration.FuncParamAttr && PARAMETER_ATTRIBUTES.find(([, known]) => known === value)) || [];
      if (name?.endsWith('ext') && !isPointer) found.push(name);
      if (!isPointer) continue;
      const pointee = types.pointeeId(typeId);
      if (name === 'byval' && !pointee)
        throw new SpirvError('an untyped pointer does not tell what it passes by value');
      if (name === 'byval' || name === 'sret') found.push(attribute(name, pointee ? types.sized(pointee) : I8));
      else if (name && !name.endsWith('ext')) found.push(name === 'nocapture' ? attribute('captures', 'none') : name);
      else if (kind === Decoration.MaxByteOffset || kind === Decoration.MaxByteOffsetId) {
        const bytes = kind === Decoration.MaxByteOffset ? value : numberOf(this.constants.get(value));
        if (bytes) found.push(attribute('dereferenceable', bytes));
      }
    }
    if (isPointer && this.alignmentOf(id)) found.push(attribute('align', this.alignmentOf(id)));
    return AttributeSet.of(...found);
  }
}

/** Throws a `UserError` that names the word at which the module is malformed or holds what is not supported. */
export const readSpirv = (spirv: SpirvModule, name: string, options: ReadOptions): Module =>
  new ModuleReader(spirv, name, options).read();
