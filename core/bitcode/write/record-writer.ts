/** Writes the records and blocks inside the module's block. The `add` methods write operands, and `record` ends them. */
import { textToBytes } from '../../ir/strings.ts';
import { Entry } from '../codes.ts';
import { IntList } from './int-list.ts';
import { type BlockStyle, ListEntry, MODULE_STYLE } from './styles.ts';

/** A gap is a zero in four bytes, which all say that more follows but the last. A long gap has five. */
const GAP = 0x00808080;
export const GAP_LIMIT = 2 ** 28;
/** `ENTRY_WIDTH` in chunks of four bits. */
const SPELLED_WIDTH = 0x18;
/** Room behind the limit, for one operand and the longest header. */
const SLACK = 32;

/** Splits a bigint without making another. */
const LONG = new BigInt64Array(1);
const HALVES = new Int32Array(LONG.buffer);

/** The low 28 bits, seven to a byte. */
const spread = (value: number): number =>
  (value & 0x7f) | ((value << 1) & 0x7f00) | ((value << 2) & 0x7f0000) | ((value << 3) & 0x7f000000);

/** A count in seven chunks of six bits, however small it is. */
function longCount(count: number): number {
  let chunks = count >>> 30;
  for (let shift = 25; shift >= 0; shift -= 5) chunks = chunks * 64 + 32 + ((count >> shift) & 31);
  return chunks;
}

export class RecordWriter {
  /** Where each gap starts, in the order in which they were added. */
  readonly gaps = new IntList();
  // The buffer starts small. V8 takes a field for constant until it changes, and would then discard optimized code.
  private buffer = new Uint8Array(SLACK);
  private view = new DataView(this.buffer.buffer);
  private limit = 0;
  /** The bytes that are complete. The current record's entry goes behind them, and its operands behind that. */
  length = 0;
  private position = 1;
  private count = 0;
  private style = MODULE_STYLE;
  private readonly outerStyles: BlockStyle[] = [];
  private readonly blockStarts: number[] = [];

  bytes(from = 0, to = this.length): Uint8Array {
    return this.buffer.subarray(from, to);
  }

  private reserve(size: number): void {
    if (this.position + size < this.limit) return;
    // Memory costs nothing until it is written to, but every copy does.
    this.limit = (this.position + size) * (this.position < 2 ** 24 ? 6 : 2);
    const larger = new Uint8Array(this.limit + SLACK);
    larger.set(this.buffer.subarray(0, this.position));
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
  }

  private startAt(length: number): void {
    this.length = length;
    this.position = length + 1;
    this.count = 0;
  }

  /** Writes up to three bytes, and zeros up to the next whole word. Returns where that is. */
  private endWord(at: number, bytes: number, size: number): number {
    this.view.setInt32(at, bytes, true);
    this.view.setInt32(at + 4, 0, true);
    return (at + size + 3) & ~3;
  }

  enter(style: BlockStyle): void {
    this.reserve(0);
    const start = this.endWord(this.length, Entry.subBlock | (style.id << 8) | (SPELLED_WIDTH << 16), 3) + 4;
    this.outerStyles.push(this.style);
    this.blockStarts.push(start);
    this.style = style;
    this.startAt(start);
  }

  leave(): void {
    this.reserve(0);
    const start = this.blockStarts.pop()!;
    const end = this.endWord(this.length, Entry.endBlock, 1);
    this.view.setInt32(start - 4, (end - start) >> 2, true);
    this.style = this.outerStyles.pop()!;
    this.startAt(end);
  }

  /** An operand of 32 bits. A negative one wraps. */
  add(value: number): void {
    const { position } = this;
    if (value >> 14 !== 0 || position >= this.limit) return this.addHalves(value, 0);
    // Whether it takes a second byte is too hard to predict for a branch.
    const more = (127 - value) >>> 31;
    this.view.setUint16(position, value + (value & ~127) + (more << 7), true);
    this.position = position + 1 + more;
    this.count++;
  }

  addAll(...values: (number | boolean)[]): void {
    for (const value of values) this.add(Number(value));
  }

  addHalves(low: number, high: number): void {
    this.reserve(0);
    const { view } = this;
    let { position } = this;
    for (; high !== 0 || low >> 28 !== 0; position += 4) {
      view.setInt32(position, spread(low) | 0x80808080, true);
      low = (low >>> 28) | (high << 4);
      high >>>= 28;
    }
    const extra = ((31 - Math.clz32(low | 1)) / 7) | 0;
    view.setInt32(position, spread(low) | (GAP >> (24 - 8 * extra)), true);
    this.position = position + extra + 1;
    this.count++;
  }

  /** Forgets the operands that were added. */
  discard(): void {
    this.startAt(this.length);
  }

  /** An operand of 64 bits. A negative one wraps. */
  addLong(value: number | bigint, times = 1): void {
    if (typeof value === 'number' && times === 1 && value >= 0 && value < GAP_LIMIT) return this.add(value | 0);
    if (typeof value === 'bigint') LONG[0] = value;
    else {
      HALVES[0] = value;
      HALVES[1] = Math.floor(value / 2 ** 32);
    }
    for (let left = times; left > 0; left--) this.addHalves(HALVES[0], HALVES[1]);
  }

  /** An operand with its sign in the lowest bit. */
  addSigned(value: number | bigint): void {
    if (typeof value === 'number') this.addLong(value < 0 ? 1 - 2 * value : 2 * value);
    else this.addLong(value < 0n ? 1n - 2n * value : 2n * value);
  }

  /** An integer of any width, as words of 64 bits. */
  addWide(value: bigint, bits: number): void {
    for (let shift = 0; shift < bits; shift += 64) this.addSigned(BigInt.asIntN(64, value >> BigInt(shift)));
  }

  addRange(lower: bigint, upper: bigint, bits: number): void {
    if (bits > 64) this.addHalves(Math.ceil(bits / 64), Math.ceil(bits / 64));
    for (const bound of [lower, upper])
      this.addWide(bits > 64 ? BigInt.asUintN(bits, bound) : BigInt.asIntN(bits, bound), bits);
  }

  /** One operand for each byte. */
  addText(text: string): void {
    for (let at = 0; at < text.length; at++) {
      if (text.charCodeAt(at) > 0x7f) return textToBytes(text).subarray(at).forEach(this.add, this);
      this.add(text.charCodeAt(at));
    }
  }

  /** An operand that `fill` supplies later. It must be below `GAP_LIMIT`, unless the gap is long. */
  addGap(isLong: boolean): void {
    this.reserve(0);
    const { position } = this;
    this.gaps.push(position);
    this.view.setInt32(position, GAP, true);
    if (isLong) this.view.setInt32(position + 1, GAP, true);
    this.position = position + (isLong ? 5 : 4);
    this.count++;
  }

  fill(gap: number, value: number): void {
    const { view } = this;
    const at = this.gaps.items[gap];
    view.setInt32(at, view.getInt32(at, true) | spread(value), true);
    if (value >>> 28 !== 0) view.setUint8(at + 4, value >>> 28);
  }

  /** Makes one record of the operands that were added. */
  record(code: number): void {
    const entry = this.style.entryFor(code, this.count);
    if (this.position >= this.limit) this.reserve(0);
    if (entry <= ListEntry.long) this.completeHeader(entry, code);
    this.buffer[this.length] = entry;
    this.startAt(this.position);
  }

  /** Moves the operands of a list, to put its code and their count ahead of them. */
  private completeHeader(entry: number, code: number): void {
    const { buffer, gaps, length, count } = this;
    const size = entry === ListEntry.short ? 2 : 7;
    for (let at = this.position - 1; at > length; at--) buffer[at + size] = buffer[at];
    for (let gap = gaps.length - 1; gap >= 0 && gaps.items[gap] > length; gap--) gaps.items[gap] += size;
    this.position += size;
    buffer[length + 1] = code;
    if (entry === ListEntry.short) buffer[length + 2] = count << 2;
    else this.putSixBytes(length + 2, longCount(count) * 64);
  }

  private putSixBytes(at: number, bits: number): void {
    this.view.setUint32(at, bits, true);
    this.view.setUint16(at + 4, bits / 2 ** 32, true);
  }

  textRecord(code: number, text: string): void {
    this.addText(text);
    this.record(code);
  }

  /** A record whose shape in the block's style ends in a blob. */
  blobRecord(code: number, blob: Uint8Array): void {
    this.record(code);
    this.reserve(blob.length + SLACK);
    this.putSixBytes(this.length, longCount(blob.length));
    const start = this.endWord(this.length + 6, 0, 0);
    this.buffer.set(blob, start);
    this.startAt(this.endWord(start + blob.length, 0, 0));
  }
}
