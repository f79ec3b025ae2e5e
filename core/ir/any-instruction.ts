/** The one class behind every view in `views.ts`. One object shape keeps the code that walks instructions monomorphic. */
import { AttributeList } from './attributes.ts';
import type { Block } from './block.ts';
import type { ConstantInt } from './constants.ts';
import { Func } from './function.ts';
import { Instruction, type Writable } from './instruction.ts';
import { type MDNode, MetadataValue, NO_ATTACHMENTS, ValueMetadata } from './metadata.ts';
import { type Atomic, Flag, Form, type Opcode, type OpcodeInfo, OPCODES, type Predicate } from './opcodes.ts';
import { edgePositions, MANY_EDGES, popEdge, setEdge } from './phi-edges.ts';
import { type FunctionType, LABEL, type Type } from './types.ts';
import { addUse, dropUse, type Value } from './value.ts';
import type { DebugInst, InstructionOf, OperandBundle, SwitchCase } from './views.ts';

const NO_BUNDLES: readonly never[] = [];

/** The `detail` of a call. Immutable, so that calls can share one. */
export class CallSite {
  static readonly PLAIN = new CallSite('', AttributeList.EMPTY);

  constructor(
    readonly callingConv: string,
    readonly attributes: AttributeList,
    readonly bundles: readonly { readonly tag: string; readonly size: number }[] = NO_BUNDLES,
    /** How many target blocks stand ahead of the callee. */
    readonly targets = 0,
    /** How many operands follow the arguments. */
    readonly trailing = bundles.reduce((sum, { size }) => sum + size, targets + 1),
  ) {}
}

// The class gets its parent by hand, below. The constructor of a subclass would be too long for V8 to inline.
// oxlint-disable typescript/no-unsafe-declaration-merging
export interface AnyInstruction extends Instruction {}

export class AnyInstruction {
  declare info: OpcodeInfo;
  declare operands: Value[];
  declare parent: Block | undefined;
  declare prev: AnyInstruction | undefined;
  declare next: AnyInstruction | undefined;
  declare erased: boolean;

  /** Records no use, so it is for readers only. Everything else goes through `createInstruction`. */
  constructor(info: OpcodeInfo, type: Type, operands: Value[]) {
    this.type = type;
    this.slot = -1;
    this.counted = 0;
    this.useLog = undefined;
    this.wrappers = undefined;
    this.info = info;
    this.operands = operands;
    this.parent = undefined;
    this.prev = undefined;
    this.next = undefined;
    this.label = '';
    this.order = 0;
    this.flagBits = 0;
    this.alignment = 0;
    this.auxType = undefined;
    this.detail = undefined;
    this.location = undefined;
    this.attached = NO_ATTACHMENTS;
    this.sourceOffset = -1;
    this.erased = false;
  }

  clone(operands: readonly Value[] = this.operands): this {
    const copy = withUses(new AnyInstruction(this.info, this.type, [...operands]));
    copy.flagBits = this.flagBits;
    copy.alignment = this.alignment;
    copy.auxType = this.auxType;
    copy.detail = this.info.form === Form.phi ? [...this.incomingBlocks] : this.detail;
    copy.location = this.location;
    copy.attached = this.attached;
    copy.sourceOffset = this.sourceOffset;
    return copy as this;
  }

  /** For readers: fills in an instruction that was made at a use ahead of its definition. */
  become(definition: AnyInstruction): this {
    this.info = definition.info;
    this.operands = definition.operands;
    this.flagBits = definition.flagBits;
    this.alignment = definition.alignment;
    this.auxType = definition.auxType;
    this.detail = definition.detail;
    this.location = definition.location;
    this.attached = definition.attached;
    return this;
  }

  get successors(): Block[] {
    const { operands } = this;
    if (this.info.form === Form.br)
      return (operands.length === 1 ? [operands[0]] : [operands[1], operands[2]]) as Block[];
    return this.info.terminator ? (operands.filter((operand) => operand.type === LABEL) as Block[]) : [];
  }

  private setDetail(detail: unknown): void {
    if (detail === this.detail) return;
    this.noteEdit();
    this.detail = detail;
  }

  private setAuxType(type: Type): void {
    if (type === this.auxType) return;
    this.noteEdit();
    this.auxType = type;
  }

  get condition(): Value | undefined {
    return this.info.form === Form.br && this.operands.length === 1 ? undefined : this.operands[0];
  }
  set condition(value: Value) {
    this.setOperand(0, value);
  }

  get pointer(): Value {
    return this.operands[this.info.form === Form.store ? 1 : 0];
  }
  set pointer(value: Value) {
    this.setOperand(this.info.form === Form.store ? 1 : 0, value);
  }

  private get valueIndex(): number {
    const { name } = this.info;
    return name === 'store' || name === 'ret' ? 0 : name === 'cmpxchg' ? 2 : 1;
  }
  get value(): Value | undefined {
    return this.operands[this.valueIndex];
  }
  set value(value: Value) {
    this.setOperand(this.valueIndex, value);
  }

  get index(): Value {
    return this.operands[this.operands.length - 1];
  }
  set index(value: Value) {
    this.setOperand(this.operands.length - 1, value);
  }

  get indices(): Value[] {
    return this.operands.slice(1);
  }

  get align(): number {
    return this.alignment;
  }
  set align(bytes: number) {
    if (bytes === this.alignment) return;
    this.noteEdit();
    this.alignment = bytes;
  }

  get isSimple(): boolean {
    return this.detail === undefined && !(this.flagBits & Flag.volatile);
  }

  get incomingBlocks(): Block[] {
    return this.detail as Block[];
  }

  positionsOf(block: Block): readonly number[] {
    return edgePositions(this.incomingBlocks, block);
  }

  incomingFor(block: Block): Value | undefined {
    const positions = this.positionsOf(block);
    return positions.length ? this.operands[positions[0]] : undefined;
  }

  addIncoming(value: Value, block: Block): void {
    this.noteEdit();
    addUse(value, this, this.operands.push(value) - 1);
    setEdge(this.incomingBlocks, this.incomingBlocks.length, block);
  }

  setIncomingBlock(index: number, block: Block): void {
    this.noteEdit();
    setEdge(this.incomingBlocks, index, block);
  }

  removeEdge(block: Block): Value {
    const { operands, incomingBlocks } = this;
    const index = this.positionsOf(block).at(-1);
    if (index === undefined) throw new Error('this phi has no edge from that block');
    const value = operands[index];
    this.noteEdit();
    // A short phi keeps its order; in a long one the last edge fills the gap.
    const step = operands.length > MANY_EDGES ? Math.max(operands.length - 1 - index, 1) : 1;
    for (let at = index; at + step < operands.length; at += step) {
      this.setOperand(at, operands[at + step]);
      setEdge(incomingBlocks, at, incomingBlocks[at + step]);
    }
    dropUse(operands.pop()!);
    popEdge(incomingBlocks);
    return value;
  }

  removeIncoming(matches: (block: Block, index: number) => boolean): void {
    const removed = this.incomingBlocks.map(matches);
    if (!removed.includes(true)) return;
    this.setOperands(this.operands.filter((_, index) => !removed[index]));
    this.detail = this.incomingBlocks.filter((_, index) => !removed[index]);
  }

  get cases(): SwitchCase[] {
    const cases: SwitchCase[] = [];
    for (let i = 2; i < this.operands.length; i += 2)
      cases.push({ value: this.operands[i] as ConstantInt, block: this.operands[i + 1] as Block });
    return cases;
  }
  set cases(cases: readonly SwitchCase[]) {
    this.setOperands([this.operands[0], this.operands[1], ...cases.flatMap(({ value, block }) => [value, block])]);
  }

  get site(): CallSite {
    return this.detail as CallSite;
  }

  get callee(): Value {
    return this.operands[this.operands.length - 1];
  }
  set callee(callee: Value) {
    this.setOperand(this.operands.length - 1, callee);
    if (callee instanceof Func) this.setAuxType(callee.functionType);
  }

  get calledFunction(): Func | undefined {
    const { callee } = this;
    return callee instanceof Func && callee.functionType === this.auxType ? callee : undefined;
  }

  get argCount(): number {
    return this.operands.length - this.site.trailing;
  }

  get args(): Value[] {
    return this.operands.slice(0, this.argCount);
  }
  set args(args: readonly Value[]) {
    this.setOperands([...args, ...this.operands.slice(this.argCount)]);
  }

  get bundles(): OperandBundle[] {
    let end = this.argCount;
    return this.site.bundles.map(({ tag, size }) => ({ tag, inputs: this.operands.slice(end, (end += size)) }));
  }
  set bundles(bundles: readonly OperandBundle[]) {
    const { callingConv, attributes, targets } = this.site;
    this.setOperands([...this.args, ...bundles.flatMap(({ inputs }) => inputs), ...this.operands.slice(-1 - targets)]);
    this.detail = new CallSite(
      callingConv,
      attributes,
      bundles.map(({ tag, inputs }) => ({ tag, size: inputs.length })),
      targets,
    );
  }

  get callingConv(): string {
    return this.site.callingConv;
  }
  set callingConv(name: string) {
    const { callingConv, attributes, bundles, targets } = this.site;
    if (name !== callingConv) this.setDetail(new CallSite(name, attributes, bundles, targets));
  }

  get attributes(): AttributeList {
    return this.site.attributes;
  }
  set attributes(list: AttributeList) {
    const { callingConv, attributes, bundles, targets } = this.site;
    if (list !== attributes) this.setDetail(new CallSite(callingConv, list, bundles, targets));
  }

  hasAttribute(name: string): boolean {
    const { callee } = this;
    return this.site.attributes.fn.has(name) || (callee instanceof Func && callee.hasAttribute(name));
  }

  get debugKind(): DebugInst['debugKind'] {
    const kind = this.info.form === Form.record ? this.opcode : `dbg_${this.callee.name.slice('llvm.dbg.'.length)}`;
    return kind as DebugInst['debugKind'];
  }

  get described(): Value | undefined {
    const { metadata } = this.operands[0] as MetadataValue;
    return metadata instanceof ValueMetadata ? metadata.value : undefined;
  }
  set described(value: Value) {
    this.setOperand(0, new MetadataValue(new ValueMetadata(value)));
  }

  /** Until LLVM 6, `llvm.dbg.value` had an offset ahead of the variable. */
  private get variableIndex(): number {
    return this.debugKind === 'dbg_label' ? 0 : this.operands[1] instanceof MetadataValue ? 1 : 2;
  }
  get variable(): MDNode {
    return (this.operands[this.variableIndex] as MetadataValue).metadata as MDNode;
  }
  get expression(): MDNode {
    return (this.operands[this.variableIndex + 1] as MetadataValue).metadata as MDNode;
  }
  set expression(expression: MDNode) {
    this.setOperand(this.variableIndex + 1, new MetadataValue(expression));
  }

  static {
    Object.setPrototypeOf(this.prototype, Instruction.prototype);
  }

  /** Defines the properties that only give a name to an operand, to `detail` or to `auxType`. */
  static {
    const define = <T>(
      names: string[],
      get: (this: AnyInstruction) => T,
      set: (this: AnyInstruction, value: T) => void,
    ): void => {
      for (const name of names) Object.defineProperty(this.prototype, name, { get, set });
    };
    define<Value>(
      ['left', 'source', 'count', 'vector', 'aggregate'],
      function () {
        return this.operands[0];
      },
      function (value) {
        this.setOperand(0, value);
      },
    );
    define<Value>(
      ['right', 'ifTrue', 'defaultBlock'],
      function () {
        return this.operands[1];
      },
      function (value) {
        this.setOperand(1, value);
      },
    );
    define<Value>(
      ['ifFalse'],
      function () {
        return this.operands[2];
      },
      function (value) {
        this.setOperand(2, value);
      },
    );
    define(
      ['predicate', 'atomic', 'mask', 'path'],
      function () {
        return this.detail;
      },
      this.prototype.setDetail,
    );
    define(
      ['allocatedType', 'sourceType', 'functionType'],
      function () {
        return this.auxType!;
      },
      this.prototype.setAuxType,
    );
  }
}

/** For readers. V8 builds an object quickly only where it inlines the constructor, and here there is room for that. */
export function makeRead(
  info: OpcodeInfo,
  type: Type,
  operands: Value[],
  flags = 0,
  detail?: unknown,
  auxType?: Type,
): AnyInstruction {
  const instruction = new AnyInstruction(info, type, operands);
  instruction.flagBits = flags;
  instruction.detail = detail;
  instruction.auxType = auxType;
  return instruction;
}

/** An operand list of the right size at once, with `filler` in each place. One that grows gets room for 16 more. */
export function operandList<T>(length: number, filler: T): T[] {
  if (length === 1) return [filler];
  if (length === 2) return [filler, filler];
  if (length === 3) return [filler, filler, filler];
  if (length === 4) return [filler, filler, filler, filler];
  const list: T[] = [];
  while (list.length < length) list.push(filler);
  return list;
}

function withUses(instruction: AnyInstruction): AnyInstruction {
  const { operands } = instruction;
  for (let index = 0; index < operands.length; index++) addUse(operands[index], instruction, index);
  return instruction;
}

/** What an instruction holds beside its operands, under the names that the views use. */
export interface InstructionDetails {
  readonly name?: string;
  readonly flags?: number;
  readonly align?: number;
  readonly predicate?: Predicate;
  readonly atomic?: Atomic;
  readonly mask?: readonly number[];
  readonly path?: readonly number[];
  readonly incomingBlocks?: readonly Block[];
  readonly allocatedType?: Type;
  readonly sourceType?: Type;
  readonly functionType?: FunctionType;
  readonly callingConv?: string;
  readonly attributes?: AttributeList;
  /** `catchswitch` only: its last operand is an unwind block. */
  readonly unwinds?: boolean;
}

/** A new instruction in no block, with its operands laid out as its view says. A `Builder` is usually handier. */
export function createInstruction<O extends Opcode>(
  opcode: O,
  type: Type,
  operands: readonly Value[],
  details: InstructionDetails = {},
): InstructionOf<O> {
  const info = OPCODES[opcode];
  const made: Writable<AnyInstruction> = withUses(new AnyInstruction(info, type, [...operands]));
  if (details.name && type.kind !== 'void') made.label = details.name;
  made.flagBits = (details.flags ?? 0) & info.flags;
  made.alignment = details.align ?? 0;
  made.auxType = details.allocatedType ?? details.sourceType ?? details.functionType;
  if (info.form === Form.phi) made.detail = [...(details.incomingBlocks ?? [])];
  else if (info.form !== Form.call)
    made.detail = details.predicate ?? details.atomic ?? details.mask ?? details.path ?? details.unwinds;
  else
    made.detail = new CallSite(
      details.callingConv ?? '',
      details.attributes ?? AttributeList.EMPTY,
      [],
      made.successors.length,
    );
  return made as unknown as InstructionOf<O>;
}
