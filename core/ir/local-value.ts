import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { Type } from './types.ts';
import { setValueKind, Value, ValueKind } from './value.ts';

/** A value that lives in one function: an argument, a block or an instruction. */
export abstract class LocalValue extends Value {
  /** @internal */
  declare label: string;

  /** Undefined while the value is in no function. */
  abstract get func(): Func | undefined;

  override get name(): string {
    return this.label;
  }

  /** A name that is taken gets a number appended, as in LLVM. */
  override set name(name: string) {
    if (name === this.label || this.type.kind === 'void') return;
    const { func } = this;
    func?.noteEdit();
    func?.releaseName(this);
    this.label = name;
    func?.claimName(this);
  }

  /** Moves the name of `other` to this value. */
  takeName(other: LocalValue): void {
    const { name } = other;
    other.name = '';
    this.name = name;
  }

  override get useCount(): number {
    this.func?.countUses();
    return this.counted;
  }

  /** The hottest edit of all, so it walks the log itself. An entry that repeats no longer holds when it is met again. */
  override replaceAllUsesWith(replacement: Value): void {
    if (replacement === this || replacement.type !== this.type) return super.replaceAllUsesWith(replacement);
    this.logUses();
    const log = this.useLog;
    for (let i = 0; log && i < log.length; i += 2) {
      const user = log[i] as Instruction;
      const index = log[i + 1] as number;
      if (user.operands[index] === this && !user.erased) user.setOperand(index, replacement);
    }
    if (this.wrappers) this.retargetMetadata(replacement);
  }

  /** @internal As `uses.every`, without the snapshot. The test must edit nothing, and may meet a use twice. */
  everyUse(test: (user: Instruction, index: number) => boolean): boolean {
    this.logUses();
    const log = this.useLog;
    for (let i = 0; log && i < log.length; i += 2) {
      const user = log[i] as Instruction;
      const index = log[i + 1] as number;
      if (user.operands[index] === this && !user.erased && !test(user, index)) return false;
    }
    return true;
  }

  /** For a value with one use, which then needs no snapshot. */
  protected firstUser(): Instruction {
    this.logUses();
    const log = this.useLog!;
    return log.length === 2 ? (log[0] as Instruction) : (this.loggedUses()[0].user as Instruction);
  }

  protected override logUses(): void {
    this.func?.indexUses();
  }
}

export class Argument extends LocalValue {
  declare type: Type;
  readonly parent: Func;
  readonly index: number;

  /** @internal */
  constructor(type: Type, parent: Func, index: number) {
    super();
    this.type = type;
    this.slot = -1;
    this.counted = 0;
    this.useLog = undefined;
    this.wrappers = undefined;
    this.label = '';
    this.parent = parent;
    this.index = index;
  }

  get func(): Func {
    return this.parent;
  }
}

setValueKind(Argument, ValueKind.argument);
