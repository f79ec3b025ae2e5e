import { type Chain, chainToArray, link, Survivors, unlink } from './chain.ts';
import { BlockAddress } from './constants.ts';
import type { Func } from './function.ts';
import type { Instruction, Writable } from './instruction.ts';
import { LocalValue } from './local-value.ts';
import type { Module } from './module.ts';
import { Form } from './opcodes.ts';
import { I8, LABEL, type Type } from './types.ts';
import { setValueKind, type Use, ValueKind } from './value.ts';
import type { PhiInst } from './views.ts';

const NO_BLOCKS: Block[] = [];

/** A basic block. Its uses are the terminators that target it; phis name it without using it. */
export class Block extends LocalValue implements Iterable<Instruction> {
  declare type: Type;
  readonly parent: Func | undefined;
  readonly prev: Block | undefined;
  readonly next: Block | undefined;
  readonly first: Instruction | undefined;
  readonly last: Instruction | undefined;
  readonly erased: boolean;
  /** @internal */
  position: number;
  /** @internal */
  isOrdered: boolean;
  /** @internal */
  takenAddress: BlockAddress | undefined;
  /** Where the last search for the end of the phis stopped, so that asking once for each phi stays linear. */
  private latestPhi: Instruction | undefined;

  /** A block in no function. `fn.addBlock` makes and inserts one. */
  constructor(name = '') {
    super();
    this.type = LABEL;
    this.slot = -1;
    this.counted = 0;
    this.useLog = undefined;
    this.wrappers = undefined;
    this.label = name;
    this.parent = undefined;
    this.prev = undefined;
    this.next = undefined;
    this.first = undefined;
    this.last = undefined;
    this.erased = false;
    this.position = -1;
    this.isOrdered = true;
    this.takenAddress = undefined;
    this.latestPhi = undefined;
  }

  get func(): Func | undefined {
    return this.parent;
  }

  get module(): Module {
    if (!this.parent) throw new Error('this block is not in a function');
    return this.parent.module;
  }

  /** The position in `fn.blocks`. Constant time until a block is next added, moved or erased. */
  get index(): number {
    return this.parent?.blocks ? this.position : -1;
  }

  /** A snapshot, as an array. */
  get instructions(): Instruction[] {
    return chainToArray<Instruction>(this);
  }

  /** Visits the instructions that are there at the start, except those that are erased on the way. */
  [Symbol.iterator](): Iterator<Instruction> {
    return new Survivors(this.instructions);
  }

  /** Undefined while the block is being built. */
  get terminator(): Instruction | undefined {
    return this.last?.info.terminator ? this.last : undefined;
  }

  get phis(): PhiInst[] {
    const phis: PhiInst[] = [];
    for (let phi = this.first; phi?.is('phi'); phi = phi.next) phis.push(phi);
    return phis;
  }

  /** The first instruction behind the phis. */
  get firstNonPhi(): Instruction | undefined {
    let instruction = this.latestPhi?.parent === this ? this.latestPhi : this.first;
    while (instruction?.info.form === Form.phi) instruction = (this.latestPhi = instruction).next;
    return instruction;
  }

  /** Whether the block handles an exception, so that nothing may stand between its phis and its pad. */
  get isPad(): boolean {
    return this.firstNonPhi?.is('landingpad', 'catchpad', 'cleanuppad', 'catchswitch') ?? false;
  }

  /** One for each outgoing edge, so a block may repeat. */
  get successors(): readonly Block[] {
    return this.last?.successors ?? NO_BLOCKS;
  }

  /** One for each incoming edge, so a block may repeat. */
  get predecessors(): Block[] {
    const blocks: Block[] = [];
    for (const { user } of this.uses) if (user.parent && user.info.terminator) blocks.push(user.parent);
    return blocks;
  }

  /** The predecessor, if there is exactly one incoming edge. */
  get onlyPredecessor(): Block | undefined {
    const user = this.useCount === 1 ? this.firstUser() : undefined;
    return user?.info.terminator ? user.parent : undefined;
  }

  override get uses(): Use<Instruction>[] {
    return super.uses as Use<Instruction>[];
  }

  override get users(): Instruction[] {
    return super.users as Instruction[];
  }

  /** The block's `blockaddress` constant. */
  get address(): BlockAddress {
    const { module } = this;
    return (this.takenAddress ??= new BlockAddress(
      module.pointerTo(I8, this.parent!.addressSpace),
      this.parent!,
      this,
    ));
  }

  /** Whether a `blockaddress` refers to the block. Such a block must not be merged or erased. */
  get isAddressTaken(): boolean {
    return this.takenAddress?.isUsed ?? false;
  }

  /** Inserts or moves an instruction ahead of `before`, or to the end. */
  insert<I extends Instruction>(instruction: I, before?: Instruction): I {
    if (instruction === before) return instruction;
    if (instruction.erased) throw new Error(`cannot insert an erased '${instruction.opcode}'`);
    instruction.remove();
    this.parent?.noteEdit(instruction.info.terminator);
    link<Instruction>(this, instruction, before);
    (instruction as Writable<Instruction>).parent = this;
    this.placeInOrder(instruction);
    this.parent?.claimName(instruction);
    return instruction;
  }

  /** @internal */
  release(instruction: Instruction): void {
    this.parent?.noteEdit(instruction.info.terminator);
    this.parent?.releaseName(instruction);
    unlink<Instruction>(this as Chain<Instruction>, instruction);
    (instruction as Writable<Instruction>).parent = undefined;
  }

  /** @internal Appends an instruction for a reader: no edit is counted and no name is checked. */
  appendRead(instruction: Writable<Instruction>): void {
    const self = this as Writable<Block>;
    const prev = self.last as Writable<Instruction> | undefined;
    instruction.parent = this;
    instruction.prev = prev as Instruction | undefined;
    instruction.order = (prev === undefined ? 0 : prev.order) + ORDER_GAP;
    if (prev === undefined) self.first = instruction as Instruction;
    else prev.next = instruction as Instruction;
    self.last = instruction as Instruction;
  }

  /** @internal Leaves gaps, so that most insertions need no renumbering. */
  numberInstructions(): void {
    if (this.isOrdered) return;
    let order = 0;
    for (let instruction = this.first; instruction !== undefined; instruction = instruction.next)
      instruction.order = order += ORDER_GAP;
    this.isOrdered = true;
  }

  private placeInOrder(instruction: Instruction): void {
    if (!this.isOrdered) return;
    const low = instruction.prev?.order ?? 0;
    const high = instruction.next?.order ?? low + 2 * ORDER_GAP;
    instruction.order = low + ((high - low) >> 1);
    this.isOrdered = instruction.order > low;
  }

  /** Makes every phi here name `replacement` where it names `old`. */
  replacePhiPredecessor(old: Block, replacement: Block): void {
    for (let phi = this.first; phi?.is('phi'); phi = phi.next)
      for (const index of phi.positionsOf(old).toReversed()) phi.setIncomingBlock(index, replacement);
  }

  /** Deletes a block that nothing branches to. See `fn.eraseBlocks`. */
  erase(): void {
    this.parent?.eraseBlocks([this]);
  }
}

setValueKind(Block, ValueKind.block);

const ORDER_GAP = 256;
