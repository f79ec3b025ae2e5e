/** A growing list of byte chunks that text is printed into. All that is written is ASCII. */
import { quote } from '../../ir/strings.ts';
import { ALPHANUMERIC, byteTable, Char } from '../characters.ts';

/** What a printed text depends on, beside the object that it was printed from. */
export enum Depends {
  onNamedStruct = 1,
  onSplatStyle = 2,
  onMaskStyle = 4,
}

/** Four characters from `at` on, the first in the lowest byte. Past the end of the text they are zeros. */
export function pack(text: string, at = 0): number {
  let group = 0;
  for (let index = Math.min(at + 4, text.length) - 1; index >= at; index--)
    group = (group << 8) | text.charCodeAt(index);
  return group;
}

const NO_GROUPS: readonly number[] = [];

/** ASCII text that is ready to be copied four bytes at a time. Most are short, and are read without a second look-up. */
export class Snippet {
  readonly length: number;
  readonly first: number;
  readonly second: number;
  readonly third: number;
  readonly fourth: number;
  readonly fifth: number;
  readonly rest: readonly number[];

  constructor(
    text: string,
    readonly depends = 0,
    /** What must be unchanged for a cached snippet to be used again. */
    readonly stamp: unknown = undefined,
  ) {
    this.length = text.length;
    this.first = pack(text, 0);
    this.second = pack(text, 4);
    this.third = pack(text, 8);
    this.fourth = pack(text, 12);
    this.fifth = pack(text, 16);
    const rest: number[] = [];
    for (let at = 20; at < text.length; at += 4) rest.push(pack(text, at));
    this.rest = rest.length ? rest : NO_GROUPS;
  }
}

const IS_BARE_NAME_BYTE = byteTable(`${ALPHANUMERIC}-._`);
const NEEDS_NO_ESCAPE = byteTable(`${ALPHANUMERIC} !#$%&'()*+,-./:;<=>?@[]^_\`{|}~`);
const LARGEST_CHUNK = 1 << 20;
/** Room behind a chunk's limit, for what is written in whole groups. */
const SLACK = 32;

/** Packed, with leading zeros. Both pairs of digits are split at once, by multiplying in place of dividing. */
function fourDigits(count: number): number {
  const hundreds = (count * 5243) >> 19;
  const pairs = hundreds | ((count - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f;
  return tens | ((pairs - 10 * tens) << 8) | 0x30303030;
}

export class Output {
  /** The `Depends` bits of all that was written since they were last cleared. */
  depends = 0;
  private readonly chunks: Uint8Array[] = [];
  private bytes = new Uint8Array(1024);
  private view = new DataView(this.bytes.buffer);
  private position = 0;
  private limit = 1024 - SLACK;
  private flushed = 0;

  get length(): number {
    return this.flushed + this.position;
  }

  /** Ends the chunk, and starts one with room for `size` bytes. */
  private grow(size: number): void {
    this.chunks.push(this.bytes.subarray(0, this.position));
    this.flushed += this.position;
    this.limit = Math.max(size, Math.min(4 * this.limit, LARGEST_CHUNK));
    this.bytes = new Uint8Array(this.limit + SLACK);
    this.view = new DataView(this.bytes.buffer);
    this.position = 0;
  }

  byte(byte: Char): void {
    if (this.position >= this.limit) this.grow(1);
    this.bytes[this.position++] = byte;
  }

  /** Up to four characters from `pack`. */
  packed(group: number, length: number): void {
    if (this.position >= this.limit) this.grow(length);
    this.view.setInt32(this.position, group, true);
    this.position += length;
  }

  /** `, ` */
  comma(): void {
    this.packed(Char.comma | (Char.space << 8), 2);
  }

  snippet(snippet: Snippet): void {
    const { length } = snippet;
    if (this.position + length > this.limit) this.grow(length);
    const { view, position } = this;
    view.setInt32(position, snippet.first, true);
    view.setInt32(position + 4, snippet.second, true);
    if (length > 8) this.restOf(snippet);
    this.position = position + length;
    this.depends |= snippet.depends;
  }

  private restOf({ length, third, fourth, fifth, rest }: Snippet): void {
    const { view, position } = this;
    view.setInt32(position + 8, third, true);
    view.setInt32(position + 12, fourth, true);
    view.setInt32(position + 16, fifth, true);
    for (let at = 20; at < length; at += 4) view.setInt32(position + at, rest[(at - 20) >> 2], true);
  }

  /** The text and a space, or nothing. */
  word(text: string): void {
    if (text === '') return;
    this.text(text);
    this.byte(Char.space);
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
    this.countAfter(0, 0, count);
  }

  /** The same behind up to four characters from `pack`, such as a sigil. */
  countAfter(group: number, length: number, count: number): void {
    if (count >= 10_000) return this.largeCountAfter(group, length, count);
    if (this.position >= this.limit) this.grow(8);
    const { view, position } = this;
    // Four digits at once, of which the leading zeros are shifted out.
    const zeros = ((count - 1000) >>> 31) + ((count - 100) >>> 31) + ((count - 10) >>> 31);
    view.setInt32(position, group, true);
    view.setInt32(position + length, fourDigits(count) >> (zeros << 3), true);
    this.position = position + length + 4 - zeros;
  }

  private largeCountAfter(group: number, length: number, count: number): void {
    const high = (count / 10_000) | 0;
    this.countAfter(group, length, high);
    this.packed(fourDigits(count - 10_000 * high), 4);
  }

  /** A name as it stands after its sigil, in quotes if it needs them. */
  name(name: string): void {
    const first = name.charCodeAt(0);
    if ((first >= Char.zero && first <= Char.nine) || !this.textIfAll(name, IS_BARE_NAME_BYTE)) this.quoted(name);
  }

  quoted(text: string): void {
    if (this.position + text.length + 2 > this.limit) this.grow(text.length + 2);
    this.byte(Char.quote);
    if (this.textIfAll(text, NEEDS_NO_ESCAPE)) return this.byte(Char.quote);
    this.unwrite();
    this.text(quote(text));
  }

  /** Writes the text only if all its characters are in the table. */
  private textIfAll(text: string, table: Uint8Array): boolean {
    const { length } = text;
    if (this.position + length > this.limit) this.grow(length);
    const { bytes, position } = this;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f || table[code] === 0) return false;
      bytes[position + at] = code;
    }
    this.position = position + length;
    return true;
  }

  /** Hands over what was written since the last call. */
  cut(): Uint8Array[] {
    this.limit = 256;
    this.grow(0);
    return this.chunks.splice(0);
  }
}
