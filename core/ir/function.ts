import type { DominatorTree } from '../analysis/dominator-tree.ts';
import type { Attribute, AttributeList } from './attributes.ts';
import { Block } from './block.ts';
import { chainToArray, link, Survivors, unlink } from './chain.ts';
import { type Constant, undef } from './constants.ts';
import { defineEditable, type GlobalProperties, GlobalValue } from './globals.ts';
import type { Instruction, Writable } from './instruction.ts';
import { Argument, type LocalValue } from './local-value.ts';
import type { Opcode } from './opcodes.ts';
import type { FunctionType, PointerType, Type } from './types.ts';
import { addUse, kindOf, logUse, ValueKind } from './value.ts';
import type { CallInst, InstructionOf } from './views.ts';

/** How much is known of the uses in a body. See `value.ts`. */
const enum Uses {
  unknown,
  counted,
  logged,
}

/** @internal The constants that a function can hold, in the order of the text. */
export const FUNCTION_DATA = ['prefix', 'prologue', 'personality'] as const;

/** A function. Make one with `module.addFunction` or `module.declare`. */
export class Func extends GlobalValue implements Iterable<Instruction> {
  declare readonly valueType: FunctionType;
  /** A name such as `'spir_kernel'`; empty for the C convention. */
  declare callingConv: string;
  declare gc: string;
  /** LLVM 22 notes this in a comment, for an `llvm.*` name that it does not know. The note is kept as it was read. */
  declare isUnknownIntrinsic: boolean;
  /** Goes up with every change to the body. */
  readonly edits: number = 0;
  /** Goes up with every change to the blocks or to the edges between them. */
  readonly cfgEdits: number = 0;
  /** @internal The body is still in the module's source. */
  isPending = false;
  /** @internal Where the module's loader finds the body. */
  bodySource: unknown = undefined;
  /** @internal The verifier's cache: under this name and type, calls to it need no checks of their own. */
  plainAs: { readonly name: string; readonly type: FunctionType } | undefined = undefined;
  /** @internal A `blockaddress` holds one of its blocks, so the body is never freed. */
  hasAddressedBlocks = false;
  /** @internal What the bitcode writer has made of the body. */
  encoded: unknown = undefined;
  /** @internal Dropped with every change to the control flow. */
  dominators: DominatorTree | undefined = undefined;
  /** @internal The ends of the chain of blocks. */
  first: Block | undefined = undefined;
  /** @internal */
  last: Block | undefined = undefined;
  private blockList: readonly Block[] | undefined = undefined;
  private argList: readonly Argument[] | undefined = undefined;
  private useState = Uses.logged;
  private names: Map<string, LocalValue> | undefined = undefined;
  private lastSuffix = 0;

  /** @internal */
  constructor(name: string, type: PointerType, functionType: FunctionType, properties?: GlobalProperties) {
    super(name, type, functionType, properties);
  }

  get attributes(): AttributeList {
    return this.properties.attributes;
  }

  set attributes(list: AttributeList) {
    this.setProperty('attributes', list);
  }

  get functionType(): FunctionType {
    return this.valueType;
  }

  get returnType(): Type {
    return this.valueType.result;
  }

  get args(): readonly Argument[] {
    return (this.argList ??= this.makeArguments());
  }

  private makeArguments(): Argument[] {
    return this.valueType.params.map((type, index) => new Argument(type, this, index));
  }

  get isDeclaration(): boolean {
    return !this.isPending && !this.first;
  }

  get isIntrinsic(): boolean {
    return this.label.startsWith('llvm.');
  }

  /** Whether the calling convention is that of a GPU kernel. */
  get isKernel(): boolean {
    return this.callingConv.endsWith('_kernel');
  }

  hasAttribute(name: string): boolean {
    return this.attributes.fn.has(name);
  }

  addAttributes(...attributes: readonly (Attribute | string)[]): void {
    this.attributes = this.attributes.withFn(this.attributes.fn.with(...attributes));
  }

  removeAttributes(...names: readonly string[]): void {
    this.attributes = this.attributes.withFn(this.attributes.fn.without(...names));
  }

  get personality(): Constant | undefined {
    return this.operands[0];
  }
  set personality(value: Constant | undefined) {
    this.setOperand(0, value);
  }

  get prefix(): Constant | undefined {
    return this.operands[1];
  }
  set prefix(value: Constant | undefined) {
    this.setOperand(1, value);
  }

  get prologue(): Constant | undefined {
    return this.operands[2];
  }
  set prologue(value: Constant | undefined) {
    this.setOperand(2, value);
  }

  get entry(): Block {
    this.load();
    if (!this.first) throw new Error(`@${this.name} has no body`);
    return this.first;
  }

  /** A snapshot. It is rebuilt after blocks change, so a loop that adds blocks should follow `block.next`. */
  get blocks(): readonly Block[] {
    this.load();
    if (!this.blockList) {
      const blocks = chainToArray<Block>(this);
      for (let index = 0; index < blocks.length; index++) blocks[index].position = index;
      this.blockList = blocks;
    }
    return this.blockList;
  }

  /** A snapshot of all instructions, as an array. */
  get instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    this.load();
    for (let block = this.first; block; block = block.next) {
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        instructions.push(instruction);
    }
    return instructions;
  }

  /** Visits the instructions that are there at the start, except those that are erased on the way. */
  [Symbol.iterator](): Iterator<Instruction> {
    return new Survivors(this.instructions);
  }

  /** The instructions with one opcode. */
  all<O extends Opcode>(opcode: O): InstructionOf<O>[] {
    return this.instructions.filter((instruction) => instruction.info.name === opcode) as InstructionOf<O>[];
  }

  /** The calls in this function whose callee has the name, or a name that the pattern matches. */
  callsTo(callee: string | RegExp | Func): CallInst[] {
    if (callee instanceof RegExp)
      return this.all('call').filter((call) => call.callee instanceof Func && callee.test(call.callee.name));
    const target = typeof callee === 'string' ? this.module.getFunction(callee) : callee;
    return target ? this.all('call').filter((call) => call.callee === target) : [];
  }

  /** The direct calls to this function, anywhere in the module. Only the bodies that mention it are loaded. */
  get callers(): CallInst[] {
    const { uses } = this;
    const calls: CallInst[] = [];
    for (let at = 0; at < uses.length; at++) {
      const { user, index } = uses[at];
      if (user.is('call') && index === user.operands.length - 1) calls.push(user);
    }
    return calls;
  }

  /** Makes a block ahead of `before`, or at the end. */
  addBlock(name = '', before?: Block): Block {
    return this.insertBlock(new Block(name), before);
  }

  /** Inserts a block ahead of `before` or at the end, moving it from this or another function. */
  insertBlock(block: Block, before?: Block): Block {
    if (block === before) return block;
    const { parent } = block;
    parent?.releaseBlock(block, parent !== this);
    this.noteEdit(true);
    if (parent !== this) {
      this.claimName(block);
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        this.claimName(instruction);
    }
    this.linkBlock(block, before);
    return block;
  }

  /** @internal A reader calls this directly: no edit is counted and no name is checked. */
  linkBlock(block: Block, before?: Block): void {
    link<Block>(this, block, before);
    (block as Writable<Block>).parent = this;
    this.blockList = undefined;
  }

  private releaseBlock(block: Block, withNames: boolean): void {
    this.noteEdit(true);
    if (withNames && this.names) for (const value of [block, ...block.instructions]) this.releaseName(value);
    unlink<Block>(this, block);
    (block as Writable<Block>).parent = undefined;
    this.blockList = undefined;
  }

  /**
   * Deletes blocks that no other block branches to. Phis in the blocks that remain lose the edges from them, and
   * remaining uses of their instructions become undef.
   */
  eraseBlocks(blocks: Iterable<Block>): void {
    const dead = new Set(blocks);
    const successors = new Set<Block>();
    for (const block of dead) {
      if (block.isUsed && block.predecessors.some((from) => !dead.has(from)))
        throw new Error('cannot erase a block that is still branched to');
      for (const successor of block.successors) if (!dead.has(successor)) successors.add(successor);
    }
    for (const successor of successors) for (const phi of successor.phis) phi.removeIncoming((from) => dead.has(from));
    for (const block of dead) {
      this.releaseBlock(block, true);
      (block as Writable<Block>).erased = true;
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        instruction.discard();
    }
    for (const block of dead) {
      for (let instruction = block.first; instruction !== undefined; instruction = instruction.next)
        if (instruction.counted) instruction.replaceAllUsesWith(undef(instruction.type));
    }
  }

  /** Turns a definition into a declaration. Linkage and attachments are the caller's to mend. */
  deleteBody(): void {
    this.eraseBlocks(this.blocks);
  }

  /** Moves all blocks of `other` to the end of this function. The caller replaces the uses of its arguments. */
  takeBodyFrom(other: Func): void {
    for (const block of other.blocks) this.insertBlock(block);
  }

  override dropReferences(): void {
    super.dropReferences();
    this.deleteBody();
  }

  override mutateType(type: PointerType, functionType: FunctionType): void {
    this.load();
    super.mutateType(type, functionType);
    const old = this.args;
    this.argList = functionType.params.map((param, index) =>
      Object.assign(old[index] ?? new Argument(param, this, index), { type: param }),
    );
  }

  /** @internal Moves the later arguments one place up. `insertParameter` also mends the calls. */
  insertArgument(index: number, type: PointerType, functionType: FunctionType): Argument {
    this.noteEdit();
    const added = new Argument(functionType.params[index], this, index);
    this.argList = this.args.toSpliced(index, 0, added);
    this.argList.forEach((arg, position) => ((arg as Writable<Argument>).index = position));
    this.mutateType(type, functionType);
    return added;
  }

  /** @internal */
  load(): void {
    if (!this.isPending) return;
    this.isPending = false;
    this.module.loadBody(this);
  }

  /** @internal A reader calls this before it links the blocks of a body. */
  beginRead(): void {
    this.useState = Uses.unknown;
    this.names = undefined;
    this.module.unindexed.push(this);
  }

  /** @internal Runs `action`. A body that it had to load, and did not edit, is freed; it is read again if needed. */
  borrow(action: (fn: Func) => void): void {
    const wasPending = this.isPending;
    action(this);
    if (wasPending && !this.isPending && this.edits === 0 && !this.hasAddressedBlocks) this.unload();
  }

  private unload(): void {
    const wasLogged = this.useState === Uses.logged;
    for (let block = this.first; block; block = block.next) {
      (block as Writable<Block>).parent = UNLOADED;
      if (wasLogged) for (const instruction of block) instruction.discard();
    }
    const { args } = this;
    for (let index = 0; index < args.length; index++) {
      args[index].counted = 0;
      args[index].useLog = args[index].wrappers = undefined;
    }
    this.first = this.last = this.blockList = this.names = this.dominators = undefined;
    this.module.noteUnloaded(this);
    this.isPending = true;
  }

  /** @internal Call before every change to the body. */
  noteEdit(changesCfg = false): void {
    if (this.useState !== Uses.logged || this.isPending) this.indexUses();
    const self = this as Writable<Func>;
    self.edits++;
    if (changesCfg) {
      self.cfgEdits++;
      this.dominators = undefined;
    }
    this.parent?.noteBodyEdit();
  }

  /** @internal Short, so that it is inlined where a use count is read. */
  countUses(): void {
    if (this.isPending || this.useState === Uses.unknown) this.countFreshUses();
  }

  private countFreshUses(): void {
    this.load();
    if (this.useState !== Uses.unknown) return;
    this.useState = Uses.counted;
    for (let block = this.first; block; block = block.next) {
      for (let user = block.first; user !== undefined; user = user.next) {
        const { operands } = user;
        for (let index = 0; index < operands.length; index++) {
          const operand = operands[index];
          if (kindOf(operand) <= ValueKind.block) operand.counted++;
        }
      }
    }
  }

  /** @internal */
  indexUses(): void {
    this.countUses();
    if (this.useState === Uses.logged) return;
    this.useState = Uses.logged;
    for (let block = this.first; block; block = block.next) {
      for (let user = block.first; user !== undefined; user = user.next) {
        const { operands } = user;
        for (let index = 0; index < operands.length; index++) {
          const operand = operands[index];
          if (kindOf(operand) <= ValueKind.block) logUse(operand, user, index);
          else addUse(operand, user, index);
        }
      }
    }
  }

  /** The argument, block or instruction with this name. */
  lookup(name: string): LocalValue | undefined {
    return this.nameTable().get(name);
  }

  private nameTable(except?: LocalValue): Map<string, LocalValue> {
    if (this.names) return this.names;
    const names = new Map<string, LocalValue>();
    for (const values of [this.args, this.blocks, this.instructions]) {
      for (const value of values) if (value.label && value !== except) names.set(value.label, value);
    }
    return (this.names = names);
  }

  /** @internal Enters a value under its name, with a number appended if the name is taken. */
  claimName(value: LocalValue): void {
    const wanted = value.label;
    if (!wanted) return;
    const names = this.nameTable(value);
    let name = wanted;
    while ((names.get(name) ?? value) !== value) name = `${wanted}${++this.lastSuffix}`;
    names.set((value.label = name), value);
  }

  /** @internal */
  releaseName(value: LocalValue): void {
    if (value.label && this.names?.get(value.label) === value) this.names.delete(value.label);
  }
}

defineEditable(Func, 'callingConv', 'gc', 'isUnknownIntrinsic');

/** The parent of blocks that were freed. Without it, an edit to them would be lost in silence. */
const UNLOADED = new Proxy({} as Func, {
  get(): never {
    throw new Error('a function pass kept an instruction of a function that it had finished; use a module pass');
  },
});
