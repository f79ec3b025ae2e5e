/**
 * Values and their uses.
 *
 * Each value keeps a count of its uses and an append-only log of (user, operand index) pairs. Dropping a use only
 * lowers the count; entries that no longer hold are weeded out when the log is read. Readers record nothing: a
 * function counts and logs its uses when something first asks for them or edits it.
 */
import type { Constant } from './constants.ts';
import type { Instruction } from './instruction.ts';
import type { ValueMetadata } from './metadata.ts';
import type { Opcode } from './opcodes.ts';
import type { Type } from './types.ts';
import type { InstructionOf } from './views.ts';

export type User = Instruction | Constant;

export interface Use<U extends User = User> {
  readonly user: U;
  /** The position among `user.operands`. */
  readonly index: number;
}

/** @internal Hot loops test this, since `instanceof` walks the chain of prototypes. The local kinds come first. */
export enum ValueKind {
  instruction,
  argument,
  block,
  /** A constant of a class that never has operands. */
  literal,
  constant,
  global,
  metadata,
}

/** @internal */
export function setValueKind({ prototype }: { prototype: Value }, valueKind: ValueKind): void {
  Object.assign(prototype, { valueKind });
}

export abstract class Value {
  /** @internal A property of the prototype. */
  declare readonly valueKind: ValueKind;
  // Subclasses assign the next five themselves, first and in this order, so that V8 finds each at one offset in any
  // value. A constructor shared by all of them would make every store megamorphic.
  declare readonly type: Type;
  /** @internal Scratch space in which a writer keeps the value's number. A constant's is negative. */
  declare slot: number;
  /** @internal */
  declare counted: number;
  /** @internal Users and operand indices, alternating. Null on values whose uses are not tracked. */
  declare useLog: (User | number)[] | undefined | null;
  /** @internal The metadata that refers to this value and must follow it when it is replaced. */
  declare wrappers: ValueMetadata[] | undefined;

  /** Empty for an unnamed value and for constants. */
  get name(): string {
    return '';
  }

  /** Whether this is an instruction with one of the opcodes. Narrows the type: `if (value.is('call')) value.args`. */
  is<O extends Opcode>(_opcode: O, _second?: O, _third?: O, _fourth?: O): this is InstructionOf<O> {
    return false;
  }

  /** How many operands hold this value. References from metadata do not count. */
  get useCount(): number {
    return this.uses.length;
  }

  get isUsed(): boolean {
    return this.useCount > 0;
  }

  /** A snapshot of the operands that hold this value. Plain constants such as `i32 0` do not track theirs. */
  get uses(): Use[] {
    return this.loggedUses();
  }

  protected loggedUses(): Use[] {
    if (this.useLog === null) throw new Error(`the uses of a plain ${this.type} constant are not tracked`);
    this.logUses();
    const log = this.useLog;
    if (!log) return [];
    let uses: Use[] = [];
    for (let i = 0; i < log.length; i += 2) {
      const user = log[i] as User;
      const index = log[i + 1] as number;
      if (user.operands[index] === this && !user.erased) uses.push({ user, index });
    }
    if (uses.length > this.counted) uses = withoutRepeats(uses);
    if (2 * uses.length < log.length) {
      log.length = 0;
      for (const { user, index } of uses) log.push(user, index);
    }
    return uses;
  }

  /** A snapshot of the distinct users, so it is safe to edit while iterating. */
  get users(): User[] {
    const users = this.uses.map((use) => use.user);
    return users.length > 1 ? [...new Set(users)] : users;
  }

  /** Makes every use, and every reference from metadata, hold `replacement` instead. */
  replaceAllUsesWith(replacement: Value): void {
    if (replacement === this) return;
    this.replaceUsesWith(replacement, () => true);
    this.retargetMetadata(replacement);
  }

  replaceUsesWith(replacement: Value, shouldReplace: (use: Use) => boolean): void {
    if (replacement.type !== this.type)
      throw new Error(`cannot replace a value of type ${this.type} by one of type ${replacement.type}`);
    for (const use of this.loggedUses()) if (shouldReplace(use)) use.user.replaceOperand(use.index, replacement);
  }

  /** Points the metadata that refers to this value at another value, which may have another type. */
  retargetMetadata(replacement: Value): void {
    const { wrappers } = this;
    this.wrappers = undefined;
    if (wrappers) for (const wrapper of wrappers) wrapper.track(replacement);
  }

  /** Brings the use log up to date. */
  protected logUses(): void {}
}

/**
 * @internal V8 learns at each place in the code which classes of value pass by, and compiles again for each new one.
 * Hot code reads any operand through these, so that there is one such place.
 */
export const typeOf = (value: Value): Type => value.type;
/** @internal */
export const kindOf = (value: Value): ValueKind => value.valueKind;
/** @internal */
export const slotOf = (value: Value): number => value.slot;
/** @internal Whether the value keeps track of its uses. */
export const isTracked = (value: Value): boolean => value.useLog !== null;

/** An operand that was set to a value, to another and back again is logged twice. */
function withoutRepeats(uses: Use[]): Use[] {
  const seen = new Map<User, Set<number>>();
  return uses.filter(({ user, index }) => {
    const indices = seen.get(user) ?? new Set<number>();
    seen.set(user, indices);
    return indices.size < indices.add(index).size;
  });
}

export function logUse(value: Value, user: User, index: number): void {
  const log = value.useLog;
  if (log) log.push(user, index);
  else if (log === undefined) value.useLog = [user, index];
}

export function addUse(value: Value, user: User, index: number): void {
  if (value.useLog === null) return;
  value.counted++;
  logUse(value, user, index);
}

export function dropUse(value: Value): void {
  if (value.useLog !== null && --value.counted === 0) value.useLog = undefined;
}
