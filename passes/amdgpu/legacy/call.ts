/** A call to a legacy intrinsic: checked access to its arguments, and the means to build what replaces it. */
import { Builder, type CallInst, numberOf, type Type, type Value } from 'passmill';
import { laneCount, typeSuffix } from 'passmill/low-level';

/** Its message says why a call cannot be upgraded. */
export class Obstacle extends Error {}

/** Gives the value that replaces the call. */
export type Upgrade = (call: LegacyCall, variant: string) => Value;

export class LegacyCall {
  readonly builder: Builder;
  readonly args: readonly Value[];

  constructor(
    readonly instruction: CallInst,
    readonly warn: (message: string) => void,
  ) {
    this.builder = Builder.before(instruction);
    this.args = instruction.args;
  }

  /** Nothing checks a declaration that LLVM no longer knows, so each upgrade does. */
  expect(argumentCount: number, resultWords: number): void {
    const { type } = this.instruction;
    if (this.args.length !== argumentCount)
      throw new Obstacle(`it takes ${argumentCount} arguments, not ${this.args.length}`);
    if (resultWords ? type.bits !== 32 * resultWords : type.kind !== 'void')
      throw new Obstacle(`it does not return ${type}`);
  }

  immediate(index: number, what: string): number {
    const value = numberOf(this.args[index]);
    if (value === undefined) throw new Obstacle(`its ${what} is not a constant`);
    return value;
  }

  flag(index: number, what: string): boolean {
    return this.immediate(index, `${what} flag`) % 2 === 1;
  }

  /** The bits of an argument as another type. */
  argument(index: number, type: Type, what: string): Value {
    const value = this.args[index];
    if (value.type.bits !== type.bits) throw new Obstacle(`its ${what} must have ${type.bits} bits`);
    return this.bitcast(value, type);
  }

  /** Looks through the cast that packed the value. */
  bitcast(value: Value, type: Type): Value {
    const source = value.is('bitcast') && laneCount(value.source.type) === laneCount(type) ? value.source : value;
    return this.builder.cast('bitcast', source, type);
  }

  /** Calls `llvm.amdgcn.NAME`. */
  emit(name: string, overloads: readonly Type[], result: Type, args: readonly Value[], traits: string[]): CallInst {
    const fullName = ['llvm.amdgcn', name, ...overloads.map(typeSuffix)].join('.');
    const details = { flags: this.instruction.flags };
    return this.builder.callNamed(fullName, result, args, details, { attributes: ['nounwind', ...traits] });
  }
}
