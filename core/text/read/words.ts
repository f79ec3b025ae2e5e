/** Interns spans of the source, so that each distinct name, keyword or literal is decoded and looked up only once. */
import type { AttributeInfo } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import type { LocalValue } from '../../ir/local-value.ts';
import type { OpcodeInfo } from '../../ir/opcodes.ts';
import { bytesToText } from '../../ir/strings.ts';
import type { Type } from '../../ir/types.ts';

/** A span of text, and whatever the parser has learnt about it in any of its roles. */
export class Word {
  /** As a bare word. Empty until it is first met as one. */
  keyword = '';
  /** A primitive type, or a whole `<4 x float>`. */
  type: Type | undefined = undefined;
  opcode: OpcodeInfo | undefined = undefined;
  flag = 0;
  attribute: AttributeInfo | undefined = undefined;
  isCallingConv = false;
  /** The constant that this literal was last read as. */
  constant: Constant | undefined = undefined;
  /** After `%`, in the body that is being read. */
  local: LocalValue | undefined = undefined;
  namedType: Type | undefined = undefined;
  /** After `@`. */
  global: GlobalValue | undefined = undefined;
  mentionedIn: Func[] | undefined = undefined;
  private decoded: string | undefined = undefined;

  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly length: number,
    readonly hash: number,
  ) {}

  get text(): string {
    return (this.decoded ??= decode(this.bytes, this.start, this.start + this.length));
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

export const mixHash = (hash: number, byte: number): number => (Math.imul(hash, 0x01000193) + byte) | 0;

export class WordTable {
  private slots: (Word | undefined)[] = Array.from({ length: 1024 }, () => undefined);
  private count = 0;

  /** `hash` is `mixHash` over the bytes, from 0. */
  intern(bytes: Uint8Array, start: number, end: number, hash: number): Word {
    const { slots } = this;
    const mask = slots.length - 1;
    const length = end - start;
    const key = (hash ^ (hash >>> 15)) & 0x3fffffff;
    for (let slot = key & mask; ; slot = (slot + 1) & mask) {
      const word = slots[slot];
      if (word === undefined) return this.add(slot, new Word(bytes, start, length, key));
      if (word.hash !== key || word.length !== length) continue;
      const { bytes: known, start: from } = word;
      let same = 0;
      while (same < length && known[from + same] === bytes[start + same]) same++;
      if (same === length) return word;
    }
  }

  internSpan(bytes: Uint8Array, start: number, end: number): Word {
    let hash = 0;
    for (let at = start; at < end; at++) hash = mixHash(hash, bytes[at]);
    return this.intern(bytes, start, end, hash);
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
