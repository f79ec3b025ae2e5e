/** Where the pointers that a function chooses at run time can point: into which variables, and at which offsets. */
import {
  AddressSpace,
  addressSpaceOf,
  Argument,
  Constant,
  errorAt,
  GlobalVariable,
  type Instruction,
  type Type,
  Undef,
  type Value,
} from 'passmill';
import { gcd, isStaticAlloca } from 'passmill/low-level';
import { type Address, type Addresses, variableOf } from './address.ts';

/** A phi or select of pointers, or a pointer that is made from an integer. */
export const isChoice = (value: Value): boolean =>
  value.is('phi', 'select', 'inttoptr') && value.type.kind === 'pointer';

export const isNull = (base: Value): boolean => base instanceof Constant && base.isZero;

/** Its offset is `remainder` plus some multiple of `unit`. */
export class Reach {
  /** Null counts as a variable. */
  readonly variables = new Set<Value>();
  unit = 0;
  remainder = 0;

  /** Returns whether that is news. */
  include(variables: ReadonlySet<Value>, unit: number, remainder: number): boolean {
    if (!variables.size) return false;
    const [count, oldUnit] = [this.variables.size, this.unit];
    if (!count) this.remainder = remainder;
    this.unit = gcd(gcd(oldUnit, unit), remainder - this.remainder);
    if (this.unit) this.remainder -= Math.floor(this.remainder / this.unit) * this.unit;
    for (const variable of variables) this.variables.add(variable);
    return this.variables.size > count || this.unit !== oldUnit;
  }
}

const mayBeSame = (a: Value, b: Value): boolean => {
  const spaces = [addressSpaceOf(a.type), addressSpaceOf(b.type)];
  return spaces[0] === spaces[1] || spaces.includes(AddressSpace.generic);
};

export class PointerWeb {
  readonly reaches = new Map<Value, Reach>();

  /** `exposed` are the pointers that become integers, and so may come back from any integer. */
  constructor(
    choices: readonly Instruction[],
    exposed: readonly Value[],
    private readonly addresses: Addresses,
  ) {
    for (const choice of choices) this.reaches.set(choice, new Reach());
    const inputs = new Map<Instruction, Address[]>();
    const dependents = new Map<Value, Instruction[]>();
    // All casts to one type reach the same, so the later ones take it from the first.
    const firstCasts = new Map<Type, Value>();
    const sourcesOf = (choice: Instruction): readonly Value[] => {
      if (!choice.is('inttoptr')) return choice.operands.filter(({ type }) => type === choice.type);
      if (firstCasts.has(choice.type)) return [firstCasts.get(choice.type)!];
      firstCasts.set(choice.type, choice);
      return exposed.filter((pointer) => mayBeSame(pointer, choice));
    };
    for (const choice of choices) {
      inputs.set(
        choice,
        sourcesOf(choice).map((pointer) => addresses.of(pointer)),
      );
      for (const { base } of inputs.get(choice)!)
        if (!dependents.get(base)?.push(choice)) dependents.set(base, [choice]);
    }
    const work = new Set(choices);
    for (const choice of work) {
      work.delete(choice);
      const changes = inputs.get(choice)!.map((input) => this.flowInto(choice, input));
      if (changes.includes(true)) for (const dependent of dependents.get(choice) ?? []) work.add(dependent);
    }
  }

  /** The variables that a pointer may lead into. */
  variablesOf(pointer: Value): ReadonlySet<Value> {
    return this.variablesAt(this.addresses.of(pointer).base);
  }

  private variablesAt(base: Value): ReadonlySet<Value> {
    return this.reaches.get(base)?.variables ?? new Set(base instanceof Undef ? [] : [variableOf(base)]);
  }

  private flowInto(choice: Instruction, { base, offset }: Address): boolean {
    const source = this.reaches.get(base);
    const variable = variableOf(base);
    const isAtHand = variable instanceof GlobalVariable || variable instanceof Argument || isStaticAlloca(variable);
    if (!source && !isAtHand && !isNull(base) && !(base instanceof Undef))
      throw errorAt(choice, 'a shader can only choose among pointers into its variables');
    const unit = choice.is('inttoptr') ? 1 : gcd(source?.unit ?? 0, offset.stride);
    return this.reaches.get(choice)!.include(this.variablesAt(base), unit, (source?.remainder ?? 0) + offset.constant);
  }
}
