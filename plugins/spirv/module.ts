/** A SPIR-V module as a list of instructions, and how to look at their operands. */
import { Op } from '../../passes/spirv/enums.generated.ts';
import { instructions, type Version } from '../../passes/spirv/grammar.ts';

export type Id = number;

export interface SpirvInst {
  readonly op: Op;
  /** The result type, or 0. */
  readonly type: Id;
  /** The result, or 0. */
  readonly id: Id;
  /** The words that follow the result type and id. */
  readonly operands: number[];
}

export interface SpirvModule {
  version: Version;
  generator: number;
  /** One more than the largest id. */
  bound: number;
  /** In the order of the file. */
  instructions: SpirvInst[];
  /** For a module that was read from text: where an instruction stands in that. */
  placeOf?(inst: SpirvInst | undefined): Place;
  /** For one that was read from assembly: what that calls each id. */
  spellings?: readonly string[];
}

export interface Place {
  readonly line: number;
  readonly column: number;
}

export const MAGIC = 0x07230203;
export const HEADER_WORDS = 5;
/** The most ids that a module may have: the specification's universal limit. */
export const MAX_BOUND = 0x3fffff;

/** A module that is malformed or cannot be expressed. `line` counts from 1 and is set for text. */
export class SpirvError extends Error {
  constructor(
    message: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

export const wordCount = (inst: SpirvInst): number => 1 + (inst.type && 1) + (inst.id && 1) + inst.operands.length;

/** `push(...items)` overflows the stack for a long list. */
export function appendAll<T>(list: T[], items: readonly T[]): void {
  for (let index = 0; index < items.length; index++) list.push(items[index]);
}

export const opName = (op: Op): string => `Op${instructions.get(op)?.name ?? op}`;

/** Where an instruction starts in the binary form, for messages. */
export function wordOffset(module: SpirvModule, inst: SpirvInst): number {
  let offset = HEADER_WORDS;
  for (const other of module.instructions) {
    if (other === inst) break;
    offset += wordCount(other);
  }
  return offset;
}

/** An error that points at the instruction's line, or at its word in a binary. */
export function faultAt(module: SpirvModule, inst: SpirvInst, problem: string): SpirvError {
  const place = module.placeOf?.(inst);
  return new SpirvError(place ? problem : `word ${wordOffset(module, inst)}: ${problem}`, place?.line, place?.column);
}

/** A literal string: UTF-8, then a zero byte, padded to whole words. */
export function encodeString(text: string): number[] {
  const bytes = /^[\x00-\x7f]*$/.test(text) ? undefined : new TextEncoder().encode(text);
  const length = (bytes ?? text).length;
  const words: number[] = [];
  for (let start = 0; start <= length; start += 4) {
    let word = 0;
    for (let at = Math.min(start + 4, length); at-- > start;) word = (word << 8) | (bytes?.[at] ?? text.charCodeAt(at));
    words.push(word >>> 0);
  }
  return words;
}

/** The index after the literal string that starts at `start`; past the end when it has no terminator. */
export function stringEnd(words: readonly number[], start: number): number {
  let at = start;
  while (at < words.length && words[at] >>> 24) at++;
  return at + 1;
}

export function decodeString(words: readonly number[], start = 0): string {
  let text = '';
  for (let at = start * 4, byte; (byte = (words[at >> 2] >>> ((at & 3) * 8)) & 0xff); at++) {
    text += String.fromCharCode(byte);
  }
  return /[\x80-\xff]/.test(text) ? new TextDecoder().decode(Uint8Array.from(text, (c) => c.charCodeAt(0))) : text;
}

/** The words of a literal number of some width, low word first. */
export function encodeNumber(value: bigint, bits: number): number[] {
  const unsigned = BigInt.asUintN(bits, value);
  if (bits <= 32) return [Number(unsigned)];
  if (bits === 64) return [Number(unsigned & 0xffffffffn), Number(unsigned >> 32n)];
  return Array.from({ length: Math.ceil(bits / 32) }, (_, i) => Number((unsigned >> BigInt(32 * i)) & 0xffffffffn));
}

export const decodeNumber = (words: readonly number[]): bigint =>
  words.reduceRight((value, word) => (value << 32n) | BigInt(word), 0n);

/** Finds definitions by id while a module is walked in order. */
export class Definitions {
  private readonly byId: (SpirvInst | undefined)[] = [];

  add(inst: SpirvInst): void {
    if (inst.id) this.byId[inst.id] = inst;
  }

  get(id: Id): SpirvInst | undefined {
    return this.byId[id];
  }

  /** The declaration of a value's type. */
  typeOf(id: Id): SpirvInst | undefined {
    return this.byId[this.byId[id]?.type ?? 0];
  }

  /** The type of the literal numbers of a constant or a switch. */
  literalType(inst: SpirvInst): SpirvInst | undefined {
    const type = inst.op === Op.Switch ? this.typeOf(inst.operands[0]) : this.byId[inst.type];
    return type?.op === Op.TypeInt || type?.op === Op.TypeFloat ? type : undefined;
  }
}
