/** Translates SPIR-V friendly IR (see passes/spirv/dialect.ts) to SPIR-V. All lowering has been done by passes. */
import {
  type Constant,
  errorAt,
  Func,
  functionType,
  type FunctionType,
  type GlobalValue,
  GlobalVariable,
  type MDNode,
  type Module,
  type Type,
  UserError,
  type Value,
} from 'passmill';
import { builtInNamed, childNodes, spirvFunction } from '../../../passes/spirv/dialect.ts';
import { AddressingModel, Capability, Op, StorageClass } from '../../../passes/spirv/enums.generated.ts';
import { instructions } from '../../../passes/spirv/grammar.ts';
import { Section, SpirvBuilder } from '../builder.ts';
import { encodeString, type Id, SpirvError, type SpirvInst, type SpirvModule } from '../module.ts';
import { ConstantWriter } from './constants.ts';
import { functionControl, nodeOperands, writeAttributes, writeDecorations, writeLinkage } from './decorations.ts';
import type { Environment } from './environment.ts';
import type { Operand } from './expressions.ts';
import { FunctionWriter } from './function-writer.ts';
import type { Precedent } from './precedents.ts';
import { concrete, TypeWriter } from './types.ts';

export interface DeclaredFunction extends Operand<FunctionType> {
  readonly parameters: readonly Operand[];
  /** The functions, and the constants built on globals, that its body mentions. */
  readonly uses: Set<Constant>;
  /** From OpFunction on. */
  readonly instructions: SpirvInst[];
}

export class ModuleWriter {
  readonly builder: SpirvBuilder;
  readonly types: TypeWriter;
  readonly constants = new ConstantWriter(this);
  readonly isKernel: boolean;
  readonly isLogical: boolean;
  /** By the callee. */
  readonly precedents = new Map<Value, Precedent>();
  private readonly entryPoints: Set<Func>;
  /** In the order of their first mention, which is the order in which they are written. */
  private readonly functions = new Map<Func, DeclaredFunction>();

  constructor(
    readonly module: Module,
    readonly environment: Environment,
  ) {
    this.builder = new SpirvBuilder(environment);
    this.types = new TypeWriter(this.builder, environment, module.dataLayout);
    this.isKernel = environment.baseCapability === Capability.Kernel;
    this.isLogical = ![AddressingModel.Physical32, AddressingModel.Physical64].includes(environment.addressingModel);
    this.entryPoints = new Set(module.definitions.filter((fn) => environment.executionModel(fn) !== undefined));
  }

  /** The id of a function, a global variable or a constant. */
  idOf(value: Constant): Id {
    return value instanceof Func ? this.declareFunction(value).id : this.constants.id(value);
  }

  /** Runs `action`, and reports what SPIR-V cannot express as an error at the value. */
  locating<T>(at: Value | undefined | (() => Value | undefined), action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      const value = typeof at === 'function' ? at() : at;
      throw value
        ? errorAt(value, error.message)
        : new UserError(error.message, { file: this.module.id, line: 0, column: 0 });
    }
  }

  /** The operands of the OpLine for a `DILocation` or `DISubprogram`. */
  lineOperands(location: MDNode | undefined): number[] | undefined {
    if (!location) return undefined;
    const file = location.node('file') ?? location.node('scope')?.node('file');
    const [line, name, directory] = [location.number('line'), file?.string('filename'), file?.string('directory')];
    if (!line || name === undefined) return undefined;
    const path = directory && !/^([a-z]:)?[\\/]/i.test(name) ? `${directory}/${name}` : name;
    return [this.builder.string(path), line, location.number('column') ?? 0];
  }

  declareFunction(fn: Func): DeclaredFunction {
    let declared = this.functions.get(fn);
    if (!declared) {
      const culprit = (): Value => (fn.isDeclaration && fn.callers[0]) || fn;
      this.functions.set(fn, (declared = this.locating(culprit, () => this.signature(fn))));
    }
    return declared;
  }

  write(): SpirvModule {
    const { builder, environment, module } = this;
    return this.locating(undefined, () => {
      environment.start?.(this);
      builder.add(Section.MemoryModel, Op.MemoryModel, 0, [environment.addressingModel, environment.memoryModel]);
      for (const variable of module.variables)
        if (variable.name && !variable.name.startsWith('llvm.')) this.constants.operand(variable);
      for (const fn of module.functions) if (fn.isDeclaration && this.isImported(fn)) this.declareFunction(fn);
      for (const fn of module.definitions) {
        const declared = this.declareFunction(fn);
        new FunctionWriter(this, fn, declared).write(declared.instructions);
      }
      for (const [fn, declared] of this.functions) {
        declared.instructions.push(builder.create(Op.FunctionEnd, 0, []));
        builder.append(fn.isDeclaration ? Section.FunctionDeclarations : Section.Functions, declared.instructions);
      }
      this.writeNamedMetadata();
      environment.finish?.(this);
      if (!this.entryPoints.size) builder.capability(Capability.Linkage);
      // Last, since what an entry point lists depends on the version.
      const { version } = builder.requirements.resolve();
      for (const fn of this.entryPoints) this.writeEntryPoint(fn, version);
      return builder.finish(environment.generator);
    });
  }

  /** A kernel module keeps the declarations that it does not call, except those of instructions and intrinsics. */
  private isImported(fn: Func): boolean {
    if (spirvFunction(fn) || builtInNamed(fn.name)) return false;
    return this.isKernel && !fn.isIntrinsic && (!fn.functionType.variadic || fn.isUsed);
  }

  private signature(fn: Func): DeclaredFunction {
    const { builder, types, environment, isKernel } = this;
    const isLinked = isKernel || !this.entryPoints.size;
    if (fn.isIntrinsic && !environment.importsIntrinsic?.(fn.name))
      throw new SpirvError(`InvalidFunctionCall: Unexpected llvm intrinsic:\n${fn.name}`);
    if (fn.isDeclaration && !isLinked) throw new SpirvError(`@${fn.name} is called but has no body`);
    const typed = (type: Type, inferred: () => Type): Type => concrete(type.kind === 'pointer' ? inferred() : type);
    const params = fn.args.map((arg) => typed(arg.type, () => environment.typeOf(arg)));
    const type = functionType(
      typed(fn.returnType, () => environment.resultTypeOf(fn)),
      params,
      fn.functionType.variadic,
    );
    const typeId = types.id(type);
    const line = this.lineOperands(fn.getMetadata('dbg'));
    const header = builder.create(Op.Function, types.id(type.result), [functionControl(this, fn), typeId]);
    const { id } = header;
    const written = line ? [builder.create(Op.Line, 0, line), header] : [header];
    if (fn.name) builder.name(id, fn.name);
    if (isLinked && !this.entryPoints.has(fn)) writeLinkage(this, id, fn);
    writeDecorations(this.constants, id, fn.getMetadata('spirv.Decorations'));

    const decorations = childNodes(fn.getMetadata('spirv.ParameterDecorations'));
    const parameters = params.map((param, index) => {
      const parameter = builder.create(Op.FunctionParameter, types.id(param), []);
      written.push(parameter);
      if (fn.args[index].name) builder.name(parameter.id, fn.args[index].name);
      if (index < decorations.length) writeDecorations(this.constants, parameter.id, decorations[index]);
      // That an unused pointer is not accessed goes without saying, and readers up to LLVM 15 abort when it is said.
      const given = fn.attributes.param(index);
      const attributes = given.has('readnone') && !fn.args[index].isUsed ? given.without('readnone') : given;
      if (isKernel && param.kind !== 'target') writeAttributes(this, parameter.id, attributes, true);
      return { id: parameter.id, type: param };
    });
    if (isKernel) writeAttributes(this, id, fn.attributes.result, false);
    return { id, type, parameters, uses: new Set(), instructions: written };
  }

  private writeNamedMetadata(): void {
    const { builder, module } = this;
    const nodes = (name: string): readonly MDNode[] => module.namedMetadata.get(`spirv.${name}`) ?? [];
    const operands = (op: Op, node: MDNode, start = 0): ReturnType<typeof nodeOperands> =>
      nodeOperands(this.constants, node, start, instructions.get(op)!.operands.slice(start));
    for (const node of nodes('Capability')) builder.capability(operands(Op.Capability, node).words[0]);
    for (const node of nodes('Extension')) builder.requirements.extension(node.string(0) ?? '');
    for (const node of nodes('SourceExtension'))
      builder.add(Section.Source, Op.SourceExtension, 0, operands(Op.SourceExtension, node).words);
    for (const node of nodes('Source').slice(0, 1))
      builder.add(Section.Source, Op.Source, 0, [node.number(0) ?? 0, node.number(1) ?? 0]);
    for (const node of nodes('ExecutionMode')) {
      const fn = node.value(0);
      if (!(fn instanceof Func) || !this.entryPoints.has(fn)) continue;
      const { words, hasIds } = this.locating(fn, () => operands(Op.ExecutionMode, node, 1));
      const mode = [this.idOf(fn), ...words];
      builder.once(`mode ${mode}`, () =>
        builder.add(Section.ExecutionModes, hasIds ? Op.ExecutionModeId : Op.ExecutionMode, 0, mode),
      );
    }
  }

  private writeEntryPoint(fn: Func, version: number): void {
    const reached = new Set<Constant>([fn]);
    for (const constant of reached) {
      for (const used of constant instanceof Func ? (this.functions.get(constant)?.uses ?? []) : constant.operands) {
        if (used?.refersToGlobal) reached.add(used);
      }
    }
    const isListed = (variable: GlobalValue): boolean =>
      version >= 0x10400 ||
      [StorageClass.Input, StorageClass.Output].includes(this.builder.definition(this.idOf(variable)).operands[0]);
    const variables = [...reached].filter((constant) => constant instanceof GlobalVariable).filter(isListed);
    const ids = variables.map((variable) => this.idOf(variable)).sort((a, b) => a - b);
    this.builder.add(Section.EntryPoints, Op.EntryPoint, 0, [
      this.environment.executionModel(fn)!,
      this.idOf(fn),
      ...encodeString(fn.name),
      ...ids,
    ]);
  }
}

/** Throws a `UserError`, with a location, for what the environment cannot express. */
export const writeSpirv = (module: Module, environment: Environment): SpirvModule =>
  new ModuleWriter(module, environment).write();
