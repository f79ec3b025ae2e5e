/**
 * The `-spirv-text` form of llvm-spirv (`.spt`): the binary's words in decimal, one instruction a line,
 * with names for opcodes and a few enumerations, and strings in quotes.
 *
 *   4 Decorate 8 Alignment 4
 */
import { Op } from '../../passes/spirv/enums.generated.ts';
import { enumerants, instructions, type Table } from '../../passes/spirv/grammar.ts';
import { checkHeader } from './binary.ts';
import {
  decodeString,
  Definitions,
  encodeString,
  MAGIC,
  SpirvError,
  type SpirvInst,
  type SpirvModule,
  wordCount,
} from './module.ts';
import { extendedSetOf, followGrammar, forEachOperand, literalTypeOf } from './operands.ts';
import { quote, Tokens } from './tokens.ts';

const NAMED_KINDS = new Set(['Capability', 'Decoration', 'LinkageType']);

function namesFor(kind: string, inst: SpirvInst, definitions: Definitions): Table | undefined {
  if (kind === 'LiteralExtInstInteger') return extendedSetOf(inst, definitions);
  return NAMED_KINDS.has(kind) ? enumerants(kind) : undefined;
}

/** llvm-spirv spells a few names in another case than the grammar. */
const lookUp = (names: Table, name: string): number | undefined =>
  (names.get(name) ?? names.all().find((entry) => entry.name.toLowerCase() === name.toLowerCase()))?.value;

export const isWordText = (text: string): boolean => text.trimStart().startsWith(`${MAGIC} `);

export function writeWordText(module: SpirvModule): string {
  const definitions = new Definitions();
  let text = `${MAGIC} ${module.version} ${module.generator} ${module.bound} 0 \n`;
  for (const inst of module.instructions) {
    if (inst.op === Op.Function || inst.op === Op.Label || inst.op === Op.FunctionEnd) text += '\n';
    text += `${wordCount(inst)} ${instructions.get(inst.op)!.name} `;
    if (inst.type) text += `${inst.type} `;
    if (inst.id) text += `${inst.id} `;
    forEachOperand(inst, definitions, (kind, start, end) => {
      if (kind === 'LiteralString') text += `${quote(decodeString(inst.operands, start))} `;
      else
        text += `${namesFor(kind, inst, definitions)?.get(inst.operands[start])?.name ?? inst.operands.slice(start, end).join(' ')} `;
    });
    text += '\n';
    definitions.add(inst);
  }
  return `${text}\n`;
}

export function readWordText(text: string): SpirvModule {
  const tokens = new Tokens(text);
  const number = (names?: Table): number => {
    const token = tokens.take();
    const value = /^-?\d+$/.test(token) ? Number(token) : names && lookUp(names, token);
    if (value === undefined || Math.abs(value) > 0xffffffff) throw new SpirvError(`'${token}' is not valid here`);
    return value >>> 0;
  };
  const definitions = new Definitions();

  function instruction(): SpirvInst {
    const entry = instructions.get(number(instructions));
    if (!entry) throw new SpirvError('unknown opcode');
    const inst: SpirvInst = {
      op: entry.value,
      type: entry.hasType ? number() : 0,
      id: entry.hasResult ? number() : 0,
      operands: [],
    };
    const next = (kind: string): number => {
      const start = inst.operands.length;
      if (kind === 'LiteralString') for (const word of encodeString(tokens.takeString())) inst.operands.push(word);
      else if (kind !== 'LiteralContextDependentNumber') inst.operands.push(number(namesFor(kind, inst, definitions)));
      else
        for (let bits = literalTypeOf(inst, definitions).operands[0]; bits > 0; bits -= 32)
          inst.operands.push(number());
      return inst.operands[start];
    };
    followGrammar(entry.operands, { atEnd: () => tokens.atLineStart(), next }, () => extendedSetOf(inst, definitions));
    // Vendors have added operands that the grammar does not list.
    while (!tokens.atLineStart()) inst.operands.push(number());
    return inst;
  }

  return tokens.locatingErrors(() => {
    if (number() !== MAGIC) throw new SpirvError('Invalid SPIR-V module: invalid magic number');
    const module: SpirvModule = { version: number(), generator: number(), bound: number(), instructions: [] };
    number();
    checkHeader(module.version, module.bound);
    while (!tokens.atEnd()) {
      // The line says how long an instruction is, so edited text need not keep its counts right. A zero drops the line.
      if (number() === 0) {
        while (!tokens.atLineStart()) tokens.take();
        continue;
      }
      const inst = tokens.instruction(instruction, 1);
      module.bound = Math.max(module.bound, inst.id + 1);
      checkHeader(module.version, module.bound);
      definitions.add(inst);
      module.instructions.push(inst);
    }
    return { ...module, placeOf: tokens.placeOf };
  });
}
