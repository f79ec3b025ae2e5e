/** Interns spans of the source, so that each distinct name, keyword or literal is decoded and looked up only once. */
import { CallSite } from '../../ir/any-instruction.ts';
import type { AttributeInfo } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import type { DebugSchema } from '../../ir/debug-schema.ts';
import type { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import type { MDNode } from '../../ir/metadata.ts';
import type { OpcodeInfo } from '../../ir/opcodes.ts';
import { bytesToText } from '../../ir/strings.ts';
import type { Type } from '../../ir/types.ts';
import { typeOf } from '../../ir/value.ts';

/** A span of text, and whatever the parser has learnt about it in any of its roles. The fields that are read most come first. */
export class Word {
  /** As a bare word. Empty until it is first met as one. */
  keyword = '';
  /** A primitive type, or a whole `<4 x float>`. */
  type: Type | undefined = undefined;
  flag = 0;
  opcode: OpcodeInfo | undefined = undefined;
  attribute: AttributeInfo | undefined = undefined;
  isCallingConv = false;
  /** The constants that this text was read as: one for each type. */
  constants: Constant[] | undefined = undefined;
  /** After `%`, in the body that is being read. */
  local: LocalValue | undefined = undefined;
  namedType: Type | undefined = undefined;
  /** After `@`. */
  global: GlobalValue | undefined = undefined;
  mentionedIn: Func[] | undefined = undefined;
  /** After `!`. */
  schema: DebugSchema | undefined = undefined;
  /** A whole `!DIExpression(...)`. */
  node: MDNode | undefined = undefined;
  /** Of the last call to it, which the next is likely to repeat. */
  site = CallSite.PLAIN;
  readonly hash: number;
  private readonly view: DataView;
  private readonly start: number;
  private decoded: string | undefined = undefined;

  constructor(
    /** Its first and second four bytes, filled up with zeros. */
    readonly first: number,
    readonly second: number,
    readonly length: number,
    hash: number,
    view: DataView,
    start: number,
  ) {
    this.hash = hash;
    this.view = view;
    this.start = start;
  }

  /** Whether the text at `start` goes on as this word does behind its first eight bytes. */
  endsAs(view: DataView, start: number): boolean {
    for (let at = this.length - 4; at > 4; at -= 4)
      if (this.view.getInt32(this.start + at, true) !== view.getInt32(start + at, true)) return false;
    return true;
  }

  constantOf(type: Type): Constant | undefined {
    const { constants } = this;
    if (constants)
      for (let index = 0; index < constants.length; index++)
        if (typeOf(constants[index]) === type) return constants[index];
    return undefined;
  }

  remember(constant: Constant): Constant {
    this.constants ??= [];
    // Only a few, so that the search stays short whatever the input.
    if (this.constants.length < 16) this.constants.push(constant);
    return constant;
  }

  get text(): string {
    return (this.decoded ??= decode(
      new Uint8Array(this.view.buffer, this.view.byteOffset + this.start, this.length),
      0,
      this.length,
    ));
  }
}

export function decode(bytes: Uint8Array, start: number, end: number): string {
  // Short strings are built flat, and faster than a call to the decoder.
  if (end - start > 12) return bytesToText(bytes.subarray(start, end));
  let text = '';
  for (let at = start; at < end; at++) {
    if (bytes[at] > 0x7f) return bytesToText(bytes.subarray(start, end));
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}

/** By the length of a span, the bits of its first and of its second four bytes. */
const FIRST_BITS = Int32Array.of(0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1);
const SECOND_BITS = Int32Array.of(0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1);

const mix = (hash: number, word: number): number => Math.imul(hash ^ (hash >>> 15) ^ word, 0x2c1b3c6d);

/** Hashes and compares four bytes at a time. A span of up to eight bytes is known by its first two such groups alone. */
export class WordTable {
  private slots = Array<Word | undefined>(256).fill(undefined);
  private count = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly view: DataView,
  ) {}

  /** The word for a span of the source. */
  intern(start: number, end: number): Word {
    return start + 8 <= this.bytes.length
      ? this.find(this.view, start, end)
      : this.internCopy(this.bytes.subarray(start, end));
  }

  internCopy(text: Uint8Array): Word {
    const padded = new Uint8Array(text.length + 8);
    padded.set(text);
    return this.find(new DataView(padded.buffer), 0, text.length);
  }

  private find(view: DataView, start: number, end: number): Word {
    const length = end - start;
    const short = length < 8 ? length : 8;
    const first = view.getInt32(start, true) & FIRST_BITS[short];
    const second = view.getInt32(start + 4, true) & SECOND_BITS[short];
    let hash = mix(mix(length, first), second);
    for (let at = end - 4; at > start + 4; at -= 4) hash = mix(hash, view.getInt32(at, true));
    hash = (hash ^ (hash >>> 16)) & 0x3fffffff;
    const { slots } = this;
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const word = slots[slot];
      if (word === undefined) return this.add(slot, new Word(first, second, length, hash, view, start));
      const isAlike = word.hash === hash && word.first === first && word.second === second && word.length === length;
      if (isAlike && word.endsAs(view, start)) return word;
    }
  }

  private add(slot: number, word: Word): Word {
    this.slots[slot] = word;
    if (3 * ++this.count > this.slots.length) this.grow();
    return word;
  }

  private grow(): void {
    const slots = Array<Word | undefined>(4 * this.slots.length).fill(undefined);
    for (const word of this.slots) {
      if (!word) continue;
      let slot = word.hash & (slots.length - 1);
      while (slots[slot]) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = word;
    }
    this.slots = slots;
  }
}
