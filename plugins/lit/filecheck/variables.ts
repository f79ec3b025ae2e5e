import { CheckError } from './errors.ts';

export interface NumberFormat {
  conversion: 'u' | 'd' | 'x' | 'X';
  precision: number;
  /** Whether the digits follow `0x`. */
  prefixed: boolean;
}

export interface NumericVariable {
  readonly name: string;
  readonly format: NumberFormat;
  /** The line of the check that first defines it. */
  readonly line?: number;
  value?: bigint;
}

/** A variable's name. `$` marks one that outlives its CHECK-LABEL block, and `@` is for `@LINE`. */
export const VARIABLE_NAME = /^[$@]?[a-zA-Z_]\w*/;

/** The variables of one run of FileCheck. */
export class Variables {
  readonly strings = new Map<string, string>();
  readonly numbers = new Map<string, NumericVariable>();
  /** Names that some check or option defines as strings, whether or not they have a value yet. */
  readonly stringNames = new Set<string>();

  declareString(name: string): void {
    if (this.numbers.has(name)) throw new CheckError(`numeric variable with name '${name}' already exists`);
    this.stringNames.add(name);
  }

  clearLocals(): void {
    for (const name of this.strings.keys()) if (!name.startsWith('$')) this.strings.delete(name);
    for (const variable of this.numbers.values()) if (!variable.name.startsWith('$')) variable.value = undefined;
  }
}

export function undefinedVariable(name: string): never {
  throw new CheckError(`undefined variable: ${name}`);
}
