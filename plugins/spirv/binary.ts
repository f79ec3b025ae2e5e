/** The binary form of SPIR-V. */
import { FIRST_VERSION, instructions, LATEST_VERSION, type Version } from '../../passes/spirv/grammar.ts';
import {
  Definitions,
  HEADER_WORDS,
  MAGIC,
  MAX_BOUND,
  opName,
  SpirvError,
  type SpirvInst,
  type SpirvModule,
  wordCount,
} from './module.ts';
import { forEachOperand, isIdKind } from './operands.ts';

const MAX_INSTRUCTION_WORDS = 0xffff;
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Whether the bytes start with the magic number, in either byte order. */
export const isSpirvBinary = (bytes: Uint8Array): boolean =>
  bytes.length >= 4 && [true, false].some((little) => viewOf(bytes).getUint32(0, little) === MAGIC);

export function checkHeader(version: Version, bound: number): void {
  if (version < FIRST_VERSION || version > LATEST_VERSION || version & 0xff) {
    throw new SpirvError(
      `Invalid SPIR-V module: unsupported SPIR-V version number 'unknown (${version})'. ` +
        `Range of supported/known SPIR-V versions is 1.0 (${FIRST_VERSION}) - 1.6 (${LATEST_VERSION})`,
    );
  }
  if (bound > MAX_BOUND)
    throw new SpirvError(`Invalid SPIR-V module: ${bound} ids are more than the ${MAX_BOUND} allowed`);
}

/** Reads a module and checks each instruction against the grammar. Errors give the word offset. */
export function readBinary(bytes: Uint8Array): SpirvModule {
  if (!isSpirvBinary(bytes))
    throw new SpirvError('Invalid SPIR-V binary: "InvalidMagicNumber: Invalid Magic Number." (word 0)');
  const length = bytes.length >> 2;
  if (bytes.length % 4 || length < HEADER_WORDS) throw new SpirvError(`word ${length}: the file is cut short`);
  const view = viewOf(bytes);
  const little = view.getUint32(0, true) === MAGIC;
  const word = (index: number): number => view.getUint32(index * 4, little);
  const module: SpirvModule = { version: word(1), generator: word(2), bound: word(3), instructions: [] };
  checkHeader(module.version, module.bound);

  const definitions = new Definitions();
  const checkId = (id: number): number => {
    if (!id || id >= module.bound) throw new SpirvError(`id ${id} is outside the module's bound of ${module.bound}`);
    return id;
  };
  for (let start = HEADER_WORDS; start < length;) {
    const op = word(start) & 0xffff;
    const end = start + (word(start) >>> 16);
    const entry = instructions.get(op);
    if (!entry) throw new SpirvError(`word ${start}: unknown opcode ${op}`);
    try {
      if (end > length) throw new SpirvError('the instruction runs past the end of the file');
      if (end - start < 1 + Number(entry.hasType) + Number(entry.hasResult))
        throw new SpirvError('the word count is too small');
      let at = start + 1;
      const type = entry.hasType ? checkId(word(at++)) : 0;
      const id = entry.hasResult ? checkId(word(at++)) : 0;
      if (definitions.get(id)) throw new SpirvError(`id ${id} is defined twice`);
      const inst: SpirvInst = { op, type, id, operands: [] };
      while (at < end) inst.operands.push(word(at++));
      forEachOperand(inst, definitions, (kind, index) => isIdKind(kind) && checkId(inst.operands[index]));
      definitions.add(inst);
      module.instructions.push(inst);
    } catch (error) {
      throw error instanceof SpirvError ? new SpirvError(`word ${start}: ${opName(op)}: ${error.message}`) : error;
    }
    start = end;
  }
  return module;
}

/** Returns where the next one starts. */
function writeInstruction(words: Uint32Array, start: number, { op, type, id, operands }: SpirvInst): number {
  let at = start + 1;
  if (type) words[at++] = type;
  if (id) words[at++] = id;
  for (let word = 0; word < operands.length; word++) words[at++] = operands[word];
  if (at - start > MAX_INSTRUCTION_WORDS)
    throw new SpirvError(`${opName(op)} needs ${at - start} words; SPIR-V allows ${MAX_INSTRUCTION_WORDS}`);
  words[start] = ((at - start) << 16) | op;
  return at;
}

const addWords = (length: number, inst: SpirvInst): number => length + wordCount(inst);

export function writeBinary(module: SpirvModule): Uint8Array {
  const words = new Uint32Array(module.instructions.reduce(addWords, HEADER_WORDS));
  words.set([MAGIC, module.version, module.generator, module.bound, 0]);
  module.instructions.reduce((at, inst) => writeInstruction(words, at, inst), HEADER_WORDS);
  return new Uint8Array(words.buffer);
}
