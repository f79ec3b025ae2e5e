/** Reads `NonSemantic.ClspvReflection` from a module. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import { extendedSet } from '../../passes/spirv/grammar.ts';
import { decodeString, type Id, SpirvError, type SpirvModule, wordOffset } from '../spirv/module.ts';

/** One instruction. An operand that is neither a number, a string nor another instruction is undefined. */
export interface Reflected {
  readonly name: string;
  readonly operands: readonly (number | string | Reflected | undefined)[];
}

const SET = 'NonSemantic.ClspvReflection';

export function readReflection(module: SpirvModule): Reflected[] {
  const table = extendedSet(SET)!;
  const imports = new Set<Id>();
  const values = new Map<Id, number | string | Reflected>();
  const all: Reflected[] = [];
  for (const inst of module.instructions) {
    const { op, id, operands } = inst;
    if (op === Op.ExtInstImport && decodeString(operands).startsWith(SET)) imports.add(id);
    else if (op === Op.String) values.set(id, decodeString(operands));
    else if (op === Op.Constant) values.set(id, operands[0]);
    else if (op === Op.ExtInst && imports.has(operands[0])) {
      const entry = table.get(operands[1]);
      const required = entry?.operands.filter(({ optional, repeated }) => !optional && !repeated).length ?? Infinity;
      if (operands.length - 2 < required)
        throw new SpirvError(`the reflection instruction at word ${wordOffset(module, inst)} is unknown or too short`);
      all.push({ name: entry!.name, operands: operands.slice(2).map((operand) => values.get(operand)) });
      values.set(id, all.at(-1)!);
    }
  }
  return all;
}
