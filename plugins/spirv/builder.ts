/** Builds a SPIR-V module in any order: it keeps the sections apart and declares each type and constant once. */
import { sameItems } from 'passmill/low-level';
import { type Capability, type Decoration, Op, type StorageClass } from '../../passes/spirv/enums.generated.ts';
import { extendedSet } from '../../passes/spirv/grammar.ts';
import {
  appendAll,
  Definitions,
  encodeNumber,
  encodeString,
  type Id,
  MAX_BOUND,
  SpirvError,
  type SpirvInst,
  type SpirvModule,
} from './module.ts';
import { forEachOperand, isIdKind } from './operands.ts';
import { Requirements, type TargetLimits, type Usage } from './requirements.ts';

/** The parts of a module after its capabilities and extensions, in the order that the specification requires. */
export const enum Section {
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Source,
  Names,
  Annotations,
  ForwardPointers,
  // Declarations come in four ranks, as llvm-spirv prints them. One that uses a later rank moves there.
  IntegerTypes,
  IntegerConstants,
  Types,
  Globals,
  FunctionDeclarations,
  Functions,
  /** Non-semantic instructions that refer to functions. */
  Trailer,
}

/** The common declarations, whose operands are all ids from this one on. The grammar tells of the others. */
const ID_LISTS: Partial<Record<Op, number>> = {
  [Op.Constant]: Infinity,
  [Op.TypeInt]: Infinity,
  [Op.ConstantSampler]: Infinity,
  [Op.ConstantComposite]: 0,
  [Op.TypeFunction]: 0,
  [Op.TypePointer]: 1,
  [Op.Variable]: 1,
};

/** Those of extensions have far higher numbers. */
const CORE_OPCODES = 512;

export class SpirvBuilder {
  readonly definitions = new Definitions();
  readonly requirements: Requirements;
  private readonly sections: SpirvInst[][] = Array.from({ length: Section.Trailer + 1 }, () => []);
  private readonly interned = new Map<string, Id>();
  private readonly ranks = new Map<Id, Section>();
  private readonly annotations = new Map<Id, SpirvInst[]>();
  private readonly usages = Array<Usage | undefined>(CORE_OPCODES);
  private bound = 1;

  constructor(limits: TargetLimits) {
    this.requirements = new Requirements(limits, this.definitions);
  }

  newId(): Id {
    if (this.bound >= MAX_BOUND)
      throw new SpirvError(`the module needs more than the ${MAX_BOUND} ids that SPIR-V allows`);
    return this.bound++;
  }

  /** The id that `newId` will give next. */
  get nextId(): Id {
    return this.bound;
  }

  /** Makes an instruction that is in no section yet. Its result, if it has one, is `id` or else a new one. */
  create(op: Op, type: Id, operands: number[], id = 0): SpirvInst {
    const usage = this.usages[op] ?? this.addUsage(op);
    const { entry } = usage;
    const inst = { op, type: entry.hasType ? type : 0, id: entry.hasResult ? id || this.newId() : 0, operands };
    this.definitions.add(inst);
    this.requirements.noteInstruction(inst, usage);
    return inst;
  }

  private addUsage(op: Op): Usage {
    return (this.usages[op] = this.requirements.noteOpcode(op));
  }

  append(section: Section, created: readonly SpirvInst[]): void {
    appendAll(this.sections[section], created);
  }

  /** Creates and appends an instruction. Returns its result, or 0 if it has none. */
  add(section: Section, op: Op, type: Id, operands: number[], id = 0): Id {
    const inst = this.create(op, type, operands, id);
    this.sections[section].push(inst);
    return inst.id;
  }

  /** Whether the id is that of a type, a constant or a global variable. */
  isDeclared(id: Id): boolean {
    return this.ranks.has(id);
  }

  /** Declares a new type, constant or variable, after everything that it uses. */
  declare(op: Op, type: Id, operands: number[], id = 0): Id {
    const { entry } = this.usages[op] ?? this.addUsage(op);
    const isType = !type && entry.category === 'Type-Declaration';
    let rank = isType ? Section.Types : Section.Globals;
    if (op === Op.TypeInt) rank = Section.IntegerTypes;
    else if (op !== Op.Undef && this.definitions.get(type)?.op === Op.TypeInt) rank = Section.IntegerConstants;
    const firstId = ID_LISTS[op];
    if (firstId !== undefined)
      for (let at = firstId; at < operands.length; at++) rank = Math.max(rank, this.ranks.get(operands[at]) ?? 0);
    else if (operands.length)
      forEachOperand({ op, type, id, operands }, this.definitions, (kind, at) => {
        if (isIdKind(kind)) rank = Math.max(rank, this.ranks.get(operands[at]) ?? 0);
      });
    const result = this.add(rank, op, type, operands, id);
    this.ranks.set(result, rank);
    return result;
  }

  /** The id that `create` gave the first time this key was asked for. */
  once(key: string, create: () => Id): Id {
    let id = this.interned.get(key);
    if (id === undefined) this.interned.set(key, (id = create()));
    return id;
  }

  type(op: Op, ...operands: number[]): Id {
    return this.constant(op, 0, operands);
  }

  constant(op: Op, type: Id, operands: number[] = []): Id {
    const key = `${op} ${type} ${operands.length === 1 ? operands[0] : operands.join()}`;
    let id = this.interned.get(key);
    if (id === undefined) this.interned.set(key, (id = this.declare(op, type, operands)));
    return id;
  }

  intType(bits: number, signed = false): Id {
    return this.type(Op.TypeInt, bits, Number(signed));
  }

  pointerType(storage: StorageClass, pointee: Id): Id {
    return this.type(Op.TypePointer, storage, pointee);
  }

  /** An unsigned integer constant. */
  int(value: number | bigint, bits = 32): Id {
    return this.constant(Op.Constant, this.intType(bits), encodeNumber(BigInt(value), bits));
  }

  string(text: string): Id {
    return this.once(`"${text}`, () => this.add(Section.Strings, Op.String, 0, encodeString(text)));
  }

  importSet(name: string): Id {
    return (
      this.interned.get(name) ??
      this.once(name, () => this.add(Section.Imports, Op.ExtInstImport, 0, encodeString(name)))
    );
  }

  /** The first two operands of an OpExtInst. */
  extended(set: string, name: string): [set: Id, instruction: number] {
    const entry = extendedSet(set)?.get(name);
    if (!entry) throw new SpirvError(`${set} has no instruction ${name}`);
    return [this.importSet(set), entry.value];
  }

  name(id: Id, name: string): void {
    this.add(Section.Names, Op.Name, 0, [id].concat(encodeString(name)));
  }

  /** Adds a decoration, unless the same one is there. */
  decorate(id: Id, decoration: Decoration, ...operands: number[]): void {
    this.annotate(Op.Decorate, [id, decoration, ...operands]);
  }

  decorateMember(struct: Id, member: number, decoration: Decoration, ...operands: number[]): void {
    const all = [struct, member, decoration, ...operands];
    this.once(`member ${all}`, () => this.add(Section.Annotations, Op.MemberDecorate, 0, all));
  }

  annotate(op: Op, operands: number[]): void {
    const others = this.annotations.get(operands[0]);
    if (others?.some((other) => other.op === op && sameItems(other.operands, operands))) return;
    const inst = this.create(op, 0, operands);
    this.sections[Section.Annotations].push(inst);
    if (others) others.push(inst);
    else this.annotations.set(operands[0], [inst]);
  }

  /** Declares a capability that the instructions do not show the need for. */
  capability(capability: Capability): void {
    this.requirements.capability(capability);
  }

  /** The declaration of an id that this builder gave out and has defined. */
  definition(id: Id): SpirvInst {
    return this.definitions.get(id)!;
  }

  /** The module, with the capabilities, extensions and version that its instructions need. */
  finish(generator = 0): SpirvModule {
    const { version, capabilities, extensions } = this.requirements.resolve();
    this.sections[Section.Names].sort((a, b) => a.operands[0] - b.operands[0]);
    const preamble: SpirvInst[] = [
      ...capabilities.map((capability) => ({ op: Op.Capability, type: 0, id: 0, operands: [capability] })),
      ...extensions.map((name) => ({ op: Op.Extension, type: 0, id: 0, operands: encodeString(name) })),
    ];
    return { version, generator, bound: this.bound, instructions: preamble.concat(...this.sections) };
  }
}
