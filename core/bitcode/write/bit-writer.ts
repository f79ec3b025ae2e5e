/** Writes LLVM's bitstream. Operands are collected with the `add` methods, and `record` writes them out. */
import { textToBytes } from '../../ir/strings.ts';
import { Encoding, Entry } from '../codes.ts';

/** An abbreviation: a code, so many numbers, and maybe bytes behind them. */
export interface Shape {
  readonly code: number;
  readonly numbers: number;
  readonly tail?: 'bytes' | 'blob';
}

/** How the records of one kind of block are abbreviated. */
export class BlockStyle {
  readonly width: number;
  private readonly entries = new Uint8Array(1024).fill(Entry.unabbreviated);

  constructor(
    readonly id: number,
    readonly shapes: readonly Shape[] = [],
  ) {
    this.width = 32 - Math.clz32(shapes.length + Entry.unabbreviated);
    shapes.forEach(({ code, numbers, tail }, index) => {
      this.entries[code * 8 + (tail ? 7 : numbers)] = Entry.firstAbbreviation + index;
    });
  }

  entryFor(code: number, numbers: number): number {
    return numbers < 7 ? this.entries[code * 8 + numbers] : Entry.unabbreviated;
  }

  entryWithTail(code: number): number {
    return this.entries[code * 8 + 7];
  }
}

/** What is special about an operand. */
const enum Mark {
  none,
  wide,
  gap,
  longGap,
}

/** A gap is a number in five chunks that all say that more follows but the last. A long gap has seven. */
const GAP = 0b000000_100000_100000_100000_100000;
export const GAP_LIMIT = 2 ** 25;

/** Splits a bigint without making another. */
const LONG = new BigInt64Array(1);
const HALVES = new Int32Array(LONG.buffer);

export class BitWriter {
  /** Where each gap starts, in bits, in the order in which they were added. */
  readonly gaps: number[] = [];
  // The buffers start small. V8 takes a field for constant until it changes, and would then discard optimized code.
  private words = new Int32Array(16);
  private wordCount = 0;
  /** The bits of the word that is being filled. */
  private pending = 0;
  private pendingBits = 0;
  private readonly outer: { style: BlockStyle; lengthAt: number }[] = [];
  private lows = new Int32Array(1);
  private highs = new Int32Array(1);
  private marks = new Uint8Array(1);
  private count = 0;

  /** `style` is that of the block that the output will stand in. */
  constructor(private style = new BlockStyle(-1)) {}

  /** The bytes written so far, at a point where they fill whole words. */
  get length(): number {
    return this.wordCount * 4;
  }

  bytes(from = 0, to = this.length): Uint8Array {
    return new Uint8Array(this.words.buffer, from, to - from);
  }

  private reserve(words: number): void {
    if (this.wordCount + words < this.words.length) return;
    const larger = new Int32Array(2 * (this.wordCount + words));
    larger.set(this.words);
    this.words = larger;
  }

  /** `value` must fit, and there must be room. */
  private put(value: number, width: number): void {
    const used = this.pendingBits;
    const pending = this.pending | (value << used);
    if (used + width < 32) {
      this.pending = pending;
      this.pendingBits = used + width;
    } else {
      this.words[this.wordCount++] = pending;
      this.pending = used === 0 ? 0 : (value >>> (32 - used)) | 0;
      this.pendingBits = used + width - 32;
    }
  }

  fixed(value: number, width: number): void {
    this.reserve(2);
    this.put(value, width);
  }

  vbr(value: number, width: number): void {
    const more = 1 << (width - 1);
    for (; value >= more; value >>>= width - 1) this.fixed((value & (more - 1)) | more, width);
    this.fixed(value, width);
  }

  private putVbr6(low: number, high: number): void {
    for (; high !== 0 || low >> 25 !== 0; low = (low >>> 25) | (high << 7), high >>>= 25) {
      const spread = (low & 31) | ((low & (31 << 5)) << 1) | ((low & (31 << 10)) << 2) | ((low & (31 << 15)) << 3);
      this.put(spread | ((low & (31 << 20)) << 4) | GAP | (1 << 29), 30);
    }
    for (; low >> 5 !== 0; low >>= 5) this.put((low & 31) | 32, 6);
    this.put(low, 6);
  }

  alignToWord(): void {
    if (this.pendingBits) this.fixed(0, 32 - this.pendingBits);
  }

  enter(style: BlockStyle): void {
    this.fixed(Entry.subBlock, this.style.width);
    this.vbr(style.id, 8);
    this.vbr(style.width, 4);
    this.alignToWord();
    this.outer.push({ style: this.style, lengthAt: this.wordCount });
    this.fixed(0, 32);
    this.style = style;
  }

  /** Ends a block. It may hold `foreignBytes` that were written elsewhere, and are spliced into the output. */
  leave(foreignBytes = 0): void {
    this.fixed(Entry.endBlock, this.style.width);
    this.alignToWord();
    const { style, lengthAt } = this.outer.pop()!;
    this.words[lengthAt] = this.wordCount - lengthAt - 1 + foreignBytes / 4;
    this.style = style;
  }

  /** Writes the abbreviations of a style: in its own block, or in the block that gives them to others. */
  define({ shapes }: BlockStyle): void {
    const encoding = (kind: Encoding, width?: number): void => {
      this.fixed(kind << 1, 4);
      if (width) this.vbr(width, 5);
    };
    for (const { code, numbers, tail } of shapes) {
      this.fixed(Entry.defineAbbreviation, this.style.width);
      this.vbr(1 + numbers + (tail === 'bytes' ? 2 : tail ? 1 : 0), 5);
      this.fixed(1, 1);
      this.vbr(code, 8);
      for (let index = 0; index < numbers; index++) encoding(Encoding.vbr, 6);
      if (tail) encoding(tail === 'blob' ? Encoding.blob : Encoding.array);
      if (tail === 'bytes') encoding(Encoding.fixed, 8);
    }
  }

  private growRecord(): void {
    const size = 2 * this.count;
    const [lows, highs, marks] = [new Int32Array(size), new Int32Array(size), new Uint8Array(size)];
    lows.set(this.lows);
    highs.set(this.highs);
    marks.set(this.marks);
    [this.lows, this.highs, this.marks] = [lows, highs, marks];
  }

  /** An operand of 32 bits. A negative one wraps. */
  add(value: number): void {
    if (this.count === this.lows.length) this.growRecord();
    this.lows[this.count++] = value;
  }

  addAll(...values: (number | boolean)[]): void {
    for (const value of values) this.add(Number(value));
  }

  addHalves(low: number, high: number): void {
    this.add(low);
    this.highs[this.count - 1] = high;
    if (high !== 0) this.marks[this.count - 1] = Mark.wide;
  }

  /** The operand that `addLong` has just added, once more. */
  repeat(): void {
    this.addHalves(this.lows[this.count - 1], this.highs[this.count - 1]);
  }

  /** Forgets the operands that were added. */
  discard(): void {
    for (; this.count > 0; this.count--) this.marks[this.count - 1] = Mark.none;
  }

  /** An operand of 64 bits. A negative one wraps. */
  addLong(value: number | bigint): void {
    if (typeof value === 'number') this.addHalves(value | 0, Math.floor(value / 2 ** 32) | 0);
    else {
      LONG[0] = value;
      this.addHalves(HALVES[0], HALVES[1]);
    }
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

  addText(text: string): void {
    for (const byte of textToBytes(text)) this.add(byte);
  }

  /** An operand that `fill` supplies later. It must be below `GAP_LIMIT`, unless the gap is long. */
  addGap(isLong: boolean): void {
    this.add(0);
    this.marks[this.count - 1] = isLong ? Mark.longGap : Mark.gap;
  }

  fill(gap: number, value: number): void {
    for (let at = this.gaps[gap]; value !== 0; value >>>= 5, at += 6) {
      const [index, shift] = [at >>> 5, at & 31];
      this.words[index] |= (value & 31) << shift;
      if (shift > 27) this.words[index + 1] |= (value & 31) >>> (32 - shift);
    }
  }

  /** Writes the operands that were added as one record. */
  record(code: number): void {
    this.putRecord(this.style.entryFor(code, this.count), code);
  }

  /** All of writing passes through this loop, so it calls nothing for a small number or a gap. */
  private putRecord(entry: number, code: number): void {
    const { lows, marks, count } = this;
    if (this.wordCount + 3 * count + 4 >= this.words.length) this.reserve(3 * count + 4);
    const { words } = this;
    let { pending, pendingBits, wordCount } = this;
    let bits = entry;
    let width = this.style.width;
    // The operands of an unabbreviated record follow its code and their count.
    for (let index = entry === Entry.unabbreviated ? -2 : 0; ; index++) {
      pending |= bits << pendingBits;
      pendingBits += width;
      if (pendingBits >= 32) {
        words[wordCount++] = pending;
        pendingBits -= 32;
        pending = bits >> (width - pendingBits);
      }
      if (index === count) break;
      const value = index >= 0 ? lows[index] : index === -1 ? count : code;
      const mark = index >= 0 ? marks[index] : Mark.none;
      if (mark === Mark.none && value >> 5 === 0) {
        bits = value;
        width = 6;
      } else if (mark === Mark.none && value >> 25 === 0) {
        bits = value & 31;
        width = 6;
        for (let rest = value >> 5; rest !== 0; rest >>= 5, width += 6) bits |= (((rest & 31) << 1) | 1) << (width - 1);
      } else if (mark === Mark.gap) {
        this.gaps.push(wordCount * 32 + pendingBits);
        marks[index] = Mark.none;
        bits = GAP;
        width = 30;
      } else {
        this.pending = pending;
        this.pendingBits = pendingBits;
        this.wordCount = wordCount;
        this.putLong(value, mark, index);
        ({ pending, pendingBits, wordCount } = this);
        bits = width = 0;
      }
    }
    this.pending = pending;
    this.pendingBits = pendingBits;
    this.wordCount = wordCount;
    this.count = 0;
  }

  private putLong(low: number, mark: Mark, index: number): void {
    if (mark !== Mark.none) this.marks[index] = Mark.none;
    if (mark !== Mark.longGap) return this.putVbr6(low, mark === Mark.wide ? this.highs[index] : 0);
    this.gaps.push(this.wordCount * 32 + this.pendingBits);
    this.put(0b100000_100000, 12);
    this.put(GAP, 30);
  }

  private putBytes(bytes: Uint8Array): void {
    const whole = this.pendingBits === 0 ? bytes.length & ~3 : 0;
    new Uint8Array(this.words.buffer).set(bytes.subarray(0, whole), this.length);
    this.wordCount += whole >> 2;
    for (let at = whole; at < bytes.length; at++) this.put(bytes[at], 8);
  }

  textRecord(code: number, text: string): void {
    this.addText(text);
    this.record(code);
  }

  /** A record whose shape in the block's style ends in bytes or in a blob. */
  recordWithTail(code: number, tail: Uint8Array | string): void {
    const bytes = typeof tail === 'string' && /[^\0-\x7f]/.test(tail) ? textToBytes(tail) : tail;
    const entry = this.style.entryWithTail(code);
    const isBlob = this.style.shapes[entry - Entry.firstAbbreviation].tail === 'blob';
    this.putRecord(entry, code);
    this.reserve((bytes.length >>> 2) + 8);
    this.putVbr6(bytes.length, 0);
    if (isBlob) this.alignToWord();
    if (typeof bytes === 'string') for (let at = 0; at < bytes.length; at++) this.put(bytes.charCodeAt(at), 8);
    else this.putBytes(bytes);
    if (isBlob) this.alignToWord();
  }
}
