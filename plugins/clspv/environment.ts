/** Writes a shader as clspv's hosts expect it: with its reflection, and a work-group size that they can specialize. */
import {
  type CallInst,
  Console,
  Constant,
  printModule,
  type Func,
  I32,
  int,
  MDNode,
  type Module,
  option,
  options,
  type OptionsOf,
  type Session,
  UserError,
} from 'passmill';
import { LanguageOptions, LANGUAGES, listOf } from '../../passes/clspv/options.ts';
import { reflected } from '../../passes/clspv/reflection.ts';
import { SIZE_VECTOR } from '../../passes/clspv/work-items.ts';
import { EXTENDED_PREFIXES, isSpirvCall } from '../../passes/spirv/dialect.ts';
import { BuiltIn, Decoration, ExecutionMode, Op, SourceLanguage } from '../../passes/spirv/enums.generated.ts';
import { spirvVersion } from '../../passes/spirv/grammar.ts';
import { isEntryPoint, Space, SPEC_LENGTH } from '../../passes/vulkan/interface.ts';
import { VulkanTarget } from '../../passes/vulkan/target.ts';
import { Section } from '../spirv/builder.ts';
import type { Id, SpirvInst, SpirvModule } from '../spirv/module.ts';
import { specConstant } from '../spirv/writer/calls.ts';
import type { FunctionWriter } from '../spirv/writer/function-writer.ts';
import { ModuleWriter } from '../spirv/writer/module-writer.ts';
import { VulkanEnvironment } from '../spirv/writer/vulkan-environment.ts';

export const WriterOptions = options({
  debug: option.switch('g', 'Keep source lines and names in the module'),
  showsInput: option.switch('show-producer-ir', 'Print the IR that the SPIR-V writer is given'),
  roundsToEven: listOf('rounding-mode-rte', ['16', '32', '64'], 'The widths of floats that must round to nearest even'),
});

class ClspvEnvironment extends VulkanEnvironment {
  constructor(
    target: VulkanTarget,
    private readonly settings: OptionsOf<typeof WriterOptions>,
    private readonly language: keyof typeof LANGUAGES,
  ) {
    super(target);
  }

  start({ builder }: ModuleWriter): void {
    const source = this.language.includes('++') ? SourceLanguage.OpenCL_CPP : SourceLanguage.OpenCL_C;
    builder.add(Section.Source, Op.Source, 0, [source, LANGUAGES[this.language].version]);
  }

  /** The struct of a kernel's plain data has offsets. It is only taken apart, so it needs no other type. */
  call(call: CallInst, writer: FunctionWriter): boolean {
    if (!isSpirvCall(call, 'Load')) return false;
    const { types } = writer.parent;
    const id = writer.emit(Op.Load, types.id(call.type, true), [writer.id(call.args[0])]);
    const canCopy = this.minVersion >= spirvVersion(1, 4);
    writer.define(call, canCopy ? writer.compute(Op.CopyLogical, call.type, [id]) : { id, type: call.type });
    return true;
  }

  finish(writer: ModuleWriter): void {
    const { module, builder } = writer;
    const entryPoints: Func[] = module.functions.filter(isEntryPoint);
    for (const fn of entryPoints)
      for (const bits of new Set(this.settings.roundsToEven))
        builder.add(Section.ExecutionModes, Op.ExecutionMode, 0, [
          writer.idOf(fn),
          ExecutionMode.RoundingModeRTE,
          Number(bits),
        ]);
    writeWorkgroupSize(writer);
    writeReflection(writer);
  }
}

function writeWorkgroupSize({ module, builder, constants, types }: ModuleWriter): void {
  for (const node of reflected(module, /^SpecConstantWorkgroupSize$/)) {
    const lanes = [1, 2, 3].map((index) => specConstant(constants, node.number(index), int(I32, 1)));
    builder.decorate(
      builder.declare(Op.SpecConstantComposite, types.id(SIZE_VECTOR), lanes),
      Decoration.BuiltIn,
      BuiltIn.WorkgroupSize,
    );
  }
}

function writeReflection(writer: ModuleWriter): void {
  const { module, builder } = writer;
  const write = (name: string, operands: Id[]): Id =>
    builder.add(Section.Trailer, Op.ExtInst, builder.type(Op.TypeVoid), [
      ...builder.extended(EXTENDED_PREFIXES.clspv_, name),
      ...operands,
    ]);
  const written = new Map<MDNode, Id>();
  for (const node of reflected(module)) {
    const operands = node.items.slice(1).map((item, index) => {
      if (typeof item === 'string') return builder.string(item);
      return item instanceof MDNode ? written.get(item)! : writer.idOf(node.value(index + 1) as Constant);
    });
    written.set(node, write(node.string(0)!, operands));
  }
  for (const variable of module.variables) {
    if (variable.addressSpace === Space.workgroup && !variable.getMetadata(SPEC_LENGTH))
      write('WorkgroupVariableSize', [
        writer.idOf(variable),
        builder.int(module.dataLayout.allocSize(variable.valueType)),
      ]);
  }
}

/** Types and constants in the order of their first use, then the variables. */
function orderDeclarations(instructions: SpirvInst[], isDeclared: (id: Id) => boolean): void {
  const declarations = instructions.filter(({ id }) => isDeclared(id));
  declarations.sort((a, b) => Number(a.op === Op.Variable) - Number(b.op === Op.Variable) || a.id - b.id);
  const first = instructions.findIndex(({ id }) => isDeclared(id));
  declarations.forEach((inst, index) => (instructions[first + index] = inst));
}

export function writeShader(module: Module, session: Session): SpirvModule {
  const settings = session.get(WriterOptions);
  const environment = new ClspvEnvironment(session.get(VulkanTarget), settings, session.get(LanguageOptions).language);
  if (settings.showsInput) session.get(Console).err(printModule(module));
  if (!module.functions.some(isEntryPoint))
    throw new UserError('there is no kernel, and a Vulkan module must have one', {
      file: module.id,
      line: 0,
      column: 0,
    });
  const writer = new ModuleWriter(module, environment);
  if (!settings.debug) writer.lineOperands = () => undefined;
  const shader = writer.write();
  if (!settings.debug) shader.instructions = shader.instructions.filter(({ op }) => op !== Op.Name);
  orderDeclarations(shader.instructions, (id) => writer.builder.isDeclared(id));
  return shader;
}
