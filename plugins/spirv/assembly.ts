/** SPIR-V assembly text, as spirv-as reads it and spirv-dis writes it. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import {
  enumerants,
  enumerantsIn,
  instructions,
  LATEST_VERSION,
  parseVersion,
  type Table,
  versionName,
} from '../../passes/spirv/grammar.ts';
import { formatLiteral, parseLiteral } from './literals.ts';
import {
  decodeString,
  Definitions,
  encodeString,
  type Id,
  opName,
  SpirvError,
  type SpirvInst,
  type SpirvModule,
} from './module.ts';
import { extendedSetOf, followGrammar, forEachOperand, isIdKind, literalTypeOf } from './operands.ts';
import { quote, Tokens } from './tokens.ts';

const WORD: SpirvInst = { op: Op.TypeInt, type: 0, id: 0, operands: [32, 0] };
const FLOAT: SpirvInst = { op: Op.TypeFloat, type: 0, id: 0, operands: [32] };

function namesFor(kind: string, inst: SpirvInst, definitions: Definitions): Table | undefined {
  if (kind === 'LiteralExtInstInteger') return extendedSetOf(inst, definitions);
  return kind === 'LiteralSpecConstantOpInteger' ? instructions : enumerants(kind);
}

function numberType(kind: string, inst: SpirvInst, definitions: Definitions): SpirvInst {
  if (kind === 'LiteralContextDependentNumber') return literalTypeOf(inst, definitions);
  return kind === 'LiteralFloat' ? FLOAT : WORD;
}

/** One line of assembly. `definitions` must hold the instructions before this one. */
function formatInstruction(inst: SpirvInst, definitions: Definitions): string {
  let line = inst.id ? `%${inst.id} = ${opName(inst.op)}` : opName(inst.op);
  if (inst.type) line += ` %${inst.type}`;
  forEachOperand(inst, definitions, (kind, start, end) => {
    const word = inst.operands[start];
    if (isIdKind(kind)) line += ` %${word}`;
    else if (kind === 'LiteralString') line += ` ${quote(decodeString(inst.operands, start))}`;
    else {
      const table = namesFor(kind, inst, definitions);
      const names = table && enumerantsIn(table, word)?.map((entry) => entry.name);
      line += ` ${names?.join('|') ?? formatLiteral(inst.operands.slice(start, end), numberType(kind, inst, definitions))}`;
    }
  });
  return line;
}

/** Prints a module. `layOut` may indent an instruction's line or add comments to it. */
export function writeAssembly(module: SpirvModule, layOut?: (line: string, inst: SpirvInst) => string): string {
  const definitions = new Definitions();
  let text = `; SPIR-V\n; Version: ${versionName(module.version)}\n; Bound: ${module.bound}\n`;
  for (const inst of module.instructions) {
    const line = formatInstruction(inst, definitions);
    text += `${layOut ? layOut(line, inst) : line}\n`;
    definitions.add(inst);
  }
  return text;
}

/** Reads assembly. Ids are numbered in order of appearance; a `; Version: 1.x` comment sets the version. */
export function readAssembly(text: string): SpirvModule {
  const tokens = new Tokens(text);
  const definitions = new Definitions();
  const ids = new Map<string, Id>();

  function id(): Id {
    const name = tokens.take();
    if (name[0] !== '%') throw new SpirvError(`expected an id, not '${name}'`);
    if (!ids.has(name)) ids.set(name, ids.size + 1);
    return ids.get(name)!;
  }

  function operand(kind: string, inst: SpirvInst): number[] {
    if (isIdKind(kind)) return [id()];
    if (kind === 'LiteralString') return encodeString(tokens.takeString());
    const token = tokens.take();
    const table = namesFor(kind, inst, definitions);
    if (!table || /^\d+$/.test(token)) return parseLiteral(token, numberType(kind, inst, definitions));
    const entries = (table.isMask ? token.split('|') : [token]).map((name) => table.get(name));
    if (entries.includes(undefined)) throw new SpirvError(`'${token}' is not a known ${kind}`);
    return [entries.reduce((mask, entry) => (mask | entry!.value) >>> 0, 0)];
  }

  const atEnd = (): boolean => tokens.atEnd() || /^Op[A-Z]/.test(tokens.peek()!) || tokens.peek(1) === '=';

  function instruction(): SpirvInst {
    const result = tokens.peek(1) === '=' ? id() : 0;
    if (definitions.get(result)) throw new SpirvError('this id is defined twice');
    if (result) tokens.take();
    const name = tokens.take();
    const entry = name.startsWith('Op') ? instructions.get(name.slice(2)) : undefined;
    if (!entry) throw new SpirvError(`expected an instruction, not '${name}'`);
    if (entry.hasResult !== Boolean(result)) throw new SpirvError(`${name} ${result ? 'has no' : 'needs a'} result`);
    const inst: SpirvInst = { op: entry.value, type: entry.hasType ? id() : 0, id: result, operands: [] };
    const next = (kind: string): number => {
      const words = operand(kind, inst);
      for (const word of words) inst.operands.push(word);
      return words[0];
    };
    followGrammar(entry.operands, { atEnd, next }, () => extendedSetOf(inst, definitions));
    definitions.add(inst);
    return inst;
  }

  return tokens.locatingErrors(() => {
    const body: SpirvInst[] = [];
    while (!tokens.atEnd()) body.push(tokens.instruction(instruction));
    const version = parseVersion(/^; Version: (\S+)/m.exec(text)?.[1] ?? '') ?? LATEST_VERSION;
    const spellings = ['', ...ids.keys()];
    return { version, generator: 0, bound: ids.size + 1, instructions: body, placeOf: tokens.placeOf, spellings };
  });
}
