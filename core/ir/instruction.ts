/** What all instructions share. `views.ts` holds what each opcode adds, and the layout of its operands. */
import type { Block } from './block.ts';
import { undef } from './constants.ts';
import type { Func } from './function.ts';
import { LocalValue } from './local-value.ts';
import { type Attachment, type MDNode, NO_ATTACHMENTS, setAttachment } from './metadata.ts';
import type { Module } from './module.ts';
import { Form, type BinaryOpcode, type CastOpcode, type Opcode, type OpcodeInfo } from './opcodes.ts';
import type { Type } from './types.ts';
import { addUse, dropUse, setValueKind, type Use, type Value, ValueKind } from './value.ts';
import type { AnyCall, DebugInst, InstructionOf } from './views.ts';

export abstract class Instruction extends LocalValue {
  declare type: Type;
  /** The opcode's row in `OPCODES`. */
  declare readonly info: OpcodeInfo;
  declare readonly operands: readonly Value[];
  declare readonly parent: Block | undefined;
  declare readonly prev: Instruction | undefined;
  declare readonly next: Instruction | undefined;
  declare readonly erased: boolean;
  /** Where the instruction stands in the module's source; -1 if a pass made it. */
  declare sourceOffset: number;
  /** @internal */
  declare flagBits: number;
  /** @internal */
  declare alignment: number;
  /** @internal The allocated, source or function type. */
  declare auxType: Type | undefined;
  /** @internal The predicate, mask, indices, incoming blocks, atomic ordering or call site. */
  declare detail: unknown;
  /** @internal */
  declare location: MDNode | undefined;
  /** @internal */
  declare attached: readonly Attachment[];
  /** @internal The position in the block, while the block says that its order is known. */
  declare order: number;

  get opcode(): Opcode {
    return this.info.name;
  }

  override is<O extends Opcode>(opcode: O, second?: O, third?: O, fourth?: O): this is InstructionOf<O> {
    const { name } = this.info;
    return name === opcode || name === second || name === third || name === fourth;
  }

  isBinary(): this is InstructionOf<BinaryOpcode> {
    return this.info.form === Form.binary;
  }

  isCast(): this is InstructionOf<CastOpcode> {
    return this.info.form === Form.cast;
  }

  /** A `call`, `invoke` or `callbr`. */
  isCall(): this is AnyCall {
    return this.info.form === Form.call;
  }

  /** A debug record or a call to `llvm.dbg.*`. These must never change what a pass does to the real code. */
  isDebug(): this is DebugInst {
    return this.info.form === Form.record || (this.isCall() && this.callee.name.startsWith('llvm.dbg.'));
  }

  get isTerminator(): boolean {
    return this.info.terminator;
  }

  /** A terminator's target blocks in operand order, with repeats. */
  abstract get successors(): Block[];

  /** The block, for an instruction that is known to be in one. */
  get block(): Block {
    if (!this.parent) throw new Error(`this '${this.opcode}' is ${this.erased ? 'erased' : 'not in a block'}`);
    return this.parent;
  }

  get func(): Func | undefined {
    return this.parent?.parent;
  }

  get module(): Module {
    return this.block.module;
  }

  override get uses(): Use<Instruction>[] {
    return super.uses as Use<Instruction>[];
  }

  override get users(): Instruction[] {
    return super.users as Instruction[];
  }

  /** The user, if there is exactly one use. */
  get onlyUser(): Instruction | undefined {
    return this.useCount === 1 ? this.firstUser() : undefined;
  }

  /** Bits of `Flag`. Those that the opcode cannot carry are dropped. */
  get flags(): number {
    return this.flagBits;
  }

  set flags(flags: number) {
    const allowed = flags & this.info.flags;
    if (allowed === this.flagBits) return;
    this.noteEdit();
    this.flagBits = allowed;
  }

  /** Whether all of the given `Flag` bits are set. */
  hasFlag(flags: number): boolean {
    return (this.flagBits & flags) === flags;
  }

  /** The `!dbg` attachment, a `DILocation`. */
  get debugLoc(): MDNode | undefined {
    return this.location;
  }

  set debugLoc(location: MDNode | undefined) {
    if (location === this.location) return;
    this.noteEdit();
    this.location = location;
  }

  /** Every attachment but `!dbg`. */
  get attachments(): readonly Attachment[] {
    return this.attached;
  }

  set attachments(attachments: readonly Attachment[]) {
    if (attachments === this.attached) return;
    this.noteEdit();
    this.attached = attachments.length ? attachments : NO_ATTACHMENTS;
  }

  getMetadata(kind: string): MDNode | undefined {
    const { attached } = this;
    for (let index = 0; index < attached.length; index++)
      if (attached[index].kind === kind) return attached[index].node;
    return kind === 'dbg' ? this.location : undefined;
  }

  /** Sets an attachment, or removes it if `node` is undefined. */
  setMetadata(kind: string, node: MDNode | undefined): void {
    if (kind === 'dbg') this.debugLoc = node;
    else this.attachments = setAttachment(this.attached, kind, node);
  }

  setOperand(index: number, value: Value): void {
    const old = this.operands[index];
    if (old === value) return;
    this.noteEdit(this.info.terminator && old.type.kind === 'label');
    dropUse(old);
    (this.operands as Value[])[index] = value;
    addUse(value, this, index);
  }

  /** @internal */
  replaceOperand(index: number, value: Value): void {
    this.setOperand(index, value);
  }

  /** Replaces the whole operand list. */
  setOperands(operands: readonly Value[]): void {
    this.noteEdit(this.info.terminator);
    this.operands.forEach(dropUse);
    (this as Writable<Instruction>).operands = [...operands];
    operands.forEach((operand, index) => addUse(operand, this, index));
  }

  /** Changes the result type in place. The caller mends the users. */
  mutateType(type: Type): void {
    this.noteEdit();
    this.type = type;
  }

  /** Whether this stands ahead of `other` in the same block. Constant time until the block is next edited. */
  comesBefore(other: Instruction): boolean {
    this.block.numberInstructions();
    return this.order < other.order;
  }

  /** Inserts this ahead of `anchor`, or moves it there. */
  insertBefore(anchor: Instruction): this {
    anchor.block.insert(this, anchor);
    return this;
  }

  /** Inserts this behind `anchor`, or moves it there. */
  insertAfter(anchor: Instruction): this {
    anchor.block.insert(this, anchor.next);
    return this;
  }

  /** Takes the instruction out of its block. It still uses its operands, and can be inserted again. */
  remove(): void {
    this.parent?.release(this);
  }

  /** Deletes an instruction that has no uses. Its operands stay readable. Erasing twice does nothing. */
  erase(): void {
    if (this.erased) return;
    if (this.isUsed) throw new Error(`cannot erase a '${this.opcode}' that is still used; replace its uses first`);
    this.remove();
    this.discard();
  }

  /** @internal Ends the instruction's life, wherever it is and whoever uses it. */
  discard(): void {
    (this as Writable<Instruction>).erased = true;
    for (let index = 0; index < this.operands.length; index++) dropUse(this.operands[index]);
    if (this.wrappers) this.retargetMetadata(undef(this.type));
  }

  /**
   * Replaces all uses and erases this. A replacement that is in no block yet takes this instruction's place, and
   * one that a pass made without a debug location inherits this one's.
   */
  replaceWith(replacement: Value): void {
    if (replacement === this) return;
    if (replacement instanceof Instruction) {
      if (!replacement.parent) replacement.insertBefore(this);
      if (replacement.sourceOffset < 0) {
        replacement.debugLoc ??= this.location;
        replacement.sourceOffset = this.sourceOffset;
      }
    }
    if (this.type.kind !== 'void') this.replaceAllUsesWith(replacement);
    this.erase();
  }

  /** An unnamed copy that is in no block, with the same operands or with the given ones. */
  abstract clone(operands?: readonly Value[]): this;

  /** @internal Call before every change. */
  noteEdit(changesCfg = false): void {
    if (this.erased) throw new Error(`cannot edit an erased '${this.opcode}'`);
    this.parent?.parent?.noteEdit(changesCfg);
  }
}

setValueKind(Instruction, ValueKind.instruction);

export type Writable<T> = { -readonly [K in keyof T]: T[K] };
