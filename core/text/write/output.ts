/** A growing list of byte chunks that text is printed into. All that is written is ASCII. */
import { quote } from '../../ir/strings.ts';
import { ALPHANUMERIC, byteTable, Char } from '../characters.ts';

/** What a printed text depends on, beside the object that it was printed from. */
export enum Depends {
  onNamedStruct = 1,
  onSplatStyle = 2,
  onMaskStyle = 4,
}

const packing = new DataView(new ArrayBuffer(8));

/** ASCII text that is ready to be copied eight bytes at a time. Eight such bytes are never a NaN, so doubles hold them exactly. */
export class Snippet {
  readonly length: number;
  readonly words: number[] = [0.5];

  constructor(
    text: string,
    readonly depends = 0,
    /** What must be unchanged for a cached snippet to be used again. */
    readonly stamp: unknown = undefined,
  ) {
    this.length = text.length;
    for (let at = 0; at < text.length; at += 8) {
      for (let byte = 0; byte < 8; byte++)
        packing.setUint8(byte, at + byte < text.length ? text.charCodeAt(at + byte) : 0);
      this.words[at >> 3] = packing.getFloat64(0, true);
    }
  }
}

const IS_BARE_NAME_BYTE = byteTable(`${ALPHANUMERIC}-._`);
const DIGIT_PAIRS = Int32Array.from({ length: 100 }, (_, pair) => 0x3030 + Math.floor(pair / 10) + ((pair % 10) << 8));
const LARGEST_CHUNK = 1 << 20;

export class Output {
  /** The `Depends` bits of all that was written since they were last cleared. */
  depends = 0;
  private readonly chunks: Uint8Array[] = [];
  private bytes = new Uint8Array(1024);
  private view = new DataView(this.bytes.buffer);
  private position = 0;
  private limit = 1024 - 16;
  private flushed = 0;

  get length(): number {
    return this.flushed + this.position;
  }

  /** Ends the chunk, and starts one with room for `size` bytes and for a word written past them. */
  private grow(size: number): void {
    this.chunks.push(this.bytes.subarray(0, this.position));
    this.flushed += this.position;
    this.limit = Math.max(size, Math.min(4 * this.limit, LARGEST_CHUNK));
    this.bytes = new Uint8Array(this.limit + 16);
    this.view = new DataView(this.bytes.buffer);
    this.position = 0;
  }

  byte(byte: Char): void {
    if (this.position >= this.limit) this.grow(1);
    this.bytes[this.position++] = byte;
  }

  snippet({ length, words, depends }: Snippet): void {
    if (this.position + length > this.limit) this.grow(length);
    const { view, position } = this;
    view.setFloat64(position, words[0], true);
    for (let at = 8; at < length; at += 8) view.setFloat64(position + at, words[at >> 3], true);
    this.position = position + length;
    this.depends |= depends;
  }

  text(text: string): void {
    const { length } = text;
    if (this.position + length > this.limit) this.grow(length);
    const { bytes, position } = this;
    for (let at = 0; at < length; at++) bytes[position + at] = text.charCodeAt(at);
    this.position = position + length;
  }

  spaces(count: number): void {
    if (this.position + count > this.limit) this.grow(count);
    for (let at = 0; at < count; at += 4) this.view.setInt32(this.position + at, 0x20202020);
    this.position += count;
  }

  /** Takes back the last byte. */
  unwrite(): void {
    this.position--;
  }

  /** An integer from 0 to 2^31 - 1. */
  count(count: number): void {
    if (count >= 10_000) this.count((count / 10_000) | 0);
    if (this.position >= this.limit) this.grow(1);
    // Four digits at once, of which the leading zeros are shifted out.
    const zeros = count >= 1000 ? 0 : count >= 100 ? 1 : count >= 10 ? 2 : 3;
    const low = count % 10_000;
    const hundreds = (low / 100) | 0;
    const digits = DIGIT_PAIRS[hundreds] | (DIGIT_PAIRS[low - 100 * hundreds] << 16);
    this.view.setInt32(this.position, digits >> (8 * zeros), true);
    this.position += 4 - zeros;
  }

  /** A name as it stands after its sigil, in quotes if it needs them. */
  name(name: string): void {
    const { length } = name;
    if (this.position + length > this.limit) this.grow(length);
    const { bytes, position } = this;
    const first = name.charCodeAt(0);
    if (first >= Char.zero && first <= Char.nine) return this.text(quote(name));
    for (let at = 0; at < length; at++) {
      const code = name.charCodeAt(at);
      if (code > 0x7f || IS_BARE_NAME_BYTE[code] === 0) return this.text(quote(name));
      bytes[position + at] = code;
    }
    this.position = position + length;
  }

  finish(): Uint8Array[] {
    return [...this.chunks, this.bytes.subarray(0, this.position)];
  }
}
