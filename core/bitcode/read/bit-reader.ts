/** Reads LLVM's bitstream: nested blocks of records, each a code and a list of numbers. */
import { UserError } from '../../ir/source.ts';
import { bytesToText } from '../../ir/strings.ts';
import { BlockId, Code, Encoding, Entry } from '../codes.ts';
import { Abbreviation, IN_CHUNKS, SIX_BIT_CHUNKS, WIDTH_MASK } from './abbreviation.ts';

/** What `next` returns in place of a record's code. */
export const enum Step {
  endBlock = -1,
  subBlock = -2,
}

interface Scope {
  readonly width: number;
  /** The bit at which the block ends. */
  readonly end: number;
  abbreviations: readonly Abbreviation[];
}

const CHAR6 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';
const NO_ABBREVIATIONS: readonly Abbreviation[] = [];
const NO_BYTES: Uint8Array = new Uint8Array(0);
/** V8 joins strings up to this length at once. */
const FLAT_TEXT = 12;
const SHORT_TEXT = 256;
/** Of the abbreviations in a block, and of the operands of each. */
const MOST_ABBREVIATED = 1024;

/** How many of the bits that `peek` gives are good, wherever they start in a byte. */
const PEEKED = 24;
/** The top bits of four chunks of six. */
const MORE_FOLLOW = 0b100000_100000_100000_100000;

/** Joins the payloads of four chunks of six bits. */
const joinChunks = (bits: number): number =>
  (bits & 31) | ((bits >> 1) & (31 << 5)) | ((bits >> 2) & (31 << 10)) | ((bits >> 3) & (31 << 15));

export class BitReader {
  /** In bits. */
  position = 0;
  /** The number of operands of the current record, and the next one to take. */
  count = 0;
  at = 0;
  blob = NO_BYTES;
  /** After `Step.subBlock`, which block it is. Call `enter` or `skip`. */
  blockId = 0;
  private readonly view: DataView;
  /** Ahead of this position, four bytes can be read at once. */
  private readonly nearEnd: number;
  private readonly blockInfo = new Map<number, readonly Abbreviation[]>();
  private scope: Scope;
  private readonly outerScopes: Scope[] = [];
  /** The operands, in halves. Few have a high half, so those are cleared only after a record that set one. */
  private lows: Int32Array;
  private highs = new Int32Array(MOST_ABBREVIATED);
  /** The record's code, and then the same memory as `lows`. */
  private fields = new Int32Array(MOST_ABBREVIATED + 1);
  private hasHighs = false;
  /** The high half of the number that was just read. */
  private high = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly file: string,
  ) {
    this.lows = this.fields.subarray(1);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.nearEnd = (bytes.length - 3) * 8;
    this.scope = { width: 2, end: (bytes.length >>> 2) * 32, abbreviations: NO_ABBREVIATIONS };
  }

  /** A reader of bits that a record holds as a blob. */
  within(blob: Uint8Array): BitReader {
    return new BitReader(blob, this.file);
  }

  fail(problem: string): never {
    const location = { file: this.file, line: 0, column: 0 };
    throw new UserError(`invalid bitcode near byte ${Math.floor(this.position / 8)}: ${problem}`, location);
  }

  get bitsLeft(): number {
    return this.scope.end - this.position;
  }

  /** The bits at a position; zeros past the end of the input. */
  private peek(position: number): number {
    return (
      (position < this.nearEnd ? this.view.getInt32(position >>> 3, true) : this.lastBytes(position)) >> (position & 7)
    );
  }

  private lastBytes(position: number): number {
    return this.bytes.subarray(position / 8).reduceRight((bits, byte) => (bits << 8) | byte, 0);
  }

  fixed(width: number): number {
    const { position } = this;
    const bits =
      width <= PEEKED ? this.peek(position) : (this.peek(position) & 0xffff) | (this.peek(position + 16) << 16);
    this.position = position + width;
    return bits & ~(-2 << (width - 1));
  }

  /** The low half of a number that is stored in chunks, each with a top bit that says that more follow. */
  vbr(width: number): number {
    let low = 0;
    let high = 0;
    for (let shift = 0; shift < 64;) {
      let payload: number;
      let isLast: boolean;
      if (width === 6) {
        // Long numbers mostly stand in these chunks, so up to four are taken at a time.
        const bits = this.peek(this.position);
        const ends = ~bits & MORE_FOLLOW;
        const own = (ends - 1) & ~ends;
        payload = joinChunks(bits & own);
        isLast = ends !== 0;
        this.position += isLast ? 33 - Math.clz32(own) : PEEKED;
      } else {
        const bits = this.fixed(width);
        payload = bits & ~(-1 << (width - 1));
        isLast = bits === payload;
      }
      if (shift >= 32) high |= payload << (shift - 32);
      else {
        low |= payload << shift;
        high |= (payload >>> 1) >>> (31 - shift);
      }
      if (isLast) {
        this.high = high;
        return low;
      }
      shift += width === 6 ? 20 : width - 1;
    }
    return this.fail('a number has more than 64 bits');
  }

  /** A count of things that take at least `bitsEach` in what is left of the block. */
  private checkedLength(length: number, bitsEach: number): number {
    if (length < 0 || length * bitsEach > this.scope.end - this.position)
      this.fail('a length is larger than its block');
    return length;
  }

  private alignToWord(): void {
    this.position += (32 - this.position) & 31;
  }

  /** Reads the next entry of the block. Returns a record's code, or a `Step`. */
  next(): number {
    for (;;) {
      const { scope, position } = this;
      if (position >= scope.end) this.fail('a block has no end');
      const entry = this.peek(position) & ~(-1 << scope.width);
      this.position = position + scope.width;
      if (entry >= Entry.unabbreviated) return this.record(entry);
      if (entry === Entry.subBlock) {
        this.blockId = this.vbr(8);
        return Step.subBlock;
      }
      if (entry === Entry.endBlock) return this.leave();
      scope.abbreviations = this.withAbbreviation(scope.abbreviations);
    }
  }

  /** The code of the next record, passing over inner blocks; `Step.endBlock` at the end. */
  nextRecord(): number {
    let code: number;
    while ((code = this.next()) === Step.subBlock) this.skip();
    return code;
  }

  private blockHeader(): Scope {
    const width = this.vbr(4);
    this.alignToWord();
    const length = this.fixed(32);
    const end = length * 32 + this.position;
    if (length < 0 || end > this.scope.end)
      this.fail(this.outerScopes.length ? 'a block is longer than the block around it' : 'the file is truncated');
    if (width < 2 || width > PEEKED) this.fail(`a block has entries of ${width} bits`);
    return { width, end, abbreviations: this.blockInfo.get(this.blockId) ?? NO_ABBREVIATIONS };
  }

  enter(): void {
    const scope = this.blockHeader();
    this.outerScopes.push(this.scope);
    this.scope = scope;
  }

  /** Enters the block whose `Step.subBlock` left the reader at `position`. */
  enterAt(position: number, blockId: number): void {
    while (this.outerScopes.length) this.scope = this.outerScopes.pop()!;
    this.position = position;
    this.blockId = blockId;
    this.enter();
  }

  skip(): void {
    this.position = this.blockHeader().end;
  }

  private leave(): number {
    this.alignToWord();
    if (this.position !== this.scope.end || !this.outerScopes.length) this.fail('a block ends in the wrong place');
    this.scope = this.outerScopes.pop()!;
    return Step.endBlock;
  }

  /** Reads the block that gives abbreviations to other blocks. */
  readBlockInfo(): void {
    this.enter();
    let target = -1;
    for (let entry: number; (entry = this.fixed(this.scope.width)) !== Entry.endBlock;) {
      if (entry === Entry.subBlock || this.bitsLeft <= 0) this.fail('the block of abbreviations is malformed');
      if (entry === Entry.defineAbbreviation)
        this.blockInfo.set(target, this.withAbbreviation(this.blockInfo.get(target) ?? []));
      else if (this.record(entry) === Code.setBlockId) target = this.take();
    }
    this.blockInfo.delete(BlockId.blockInfo);
    this.leave();
  }

  private withAbbreviation(known: readonly Abbreviation[]): Abbreviation[] {
    if (known.length >= MOST_ABBREVIATED) this.fail('a block has too many abbreviations');
    const parts: number[] = [];
    for (let left = this.checkedLength(this.vbr(5), 4); left > 0; left--) {
      this.high = 0;
      const isLiteral = this.fixed(1) === 1;
      const encoding = isLiteral ? Encoding.literal : this.fixed(3);
      const hasWidth = encoding === Encoding.fixed || encoding === Encoding.vbr;
      const argument = isLiteral ? this.vbr(8) : hasWidth ? this.vbr(5) : 6;
      const isElement = parts.at(-2) === Encoding.array;
      const isValid =
        this.high === 0 &&
        (isLiteral ||
          (hasWidth && argument >>> 0 <= 32 && (encoding === Encoding.fixed || argument !== 1)) ||
          encoding === Encoding.char6 ||
          (parts.length > 0 && left === (encoding === Encoding.array ? 2 : encoding === Encoding.blob ? 1 : 0)));
      if (!isValid || (isElement && (isLiteral || !argument || encoding === Encoding.blob)))
        this.fail('an abbreviation is malformed');
      parts.push(hasWidth && !argument ? Encoding.literal : encoding, argument);
    }
    if (!parts.length || parts.length > 2 * MOST_ABBREVIATED) this.fail('an abbreviation is malformed');
    return [...known, new Abbreviation(parts)];
  }

  private grow(count: number): void {
    const [fields, highs] = [new Int32Array(2 * count + 1), new Int32Array(2 * count)];
    fields.set(this.fields);
    highs.set(this.highs);
    [this.fields, this.lows, this.highs] = [fields, fields.subarray(1), highs];
  }

  private record(entry: number): number {
    if (this.hasHighs) this.clearHighs();
    this.at = 0;
    if (entry === Entry.unabbreviated) {
      this.readSixes(0, 2);
      this.readArray(1, SIX_BIT_CHUNKS);
    } else this.readAbbreviated(entry - Entry.firstAbbreviation);
    return this.fields[0] >= 0 ? this.fields[0] : this.fail('a record has a code that is out of range');
  }

  /** Most of reading passes through this loop and that of `readSixes`, so they call nothing for a short number. */
  private readAbbreviated(number: number): void {
    const { abbreviations } = this.scope;
    if (number >= abbreviations.length) this.fail('a record has an unknown abbreviation');
    const abbreviation = abbreviations[number];
    const { layouts, literals, tail } = abbreviation;
    const { fields, view, nearEnd } = this;
    let { position } = this;
    for (let index = 0; index < layouts.length; index++) {
      const layout = layouts[index];
      const width = layout & WIDTH_MASK;
      if (width === 0) {
        fields[index] = literals[index];
        continue;
      }
      if (width <= PEEKED / 2 && position < nearEnd) {
        const bits = view.getInt32(position >>> 3, true) >> (position & 7);
        const inChunks = layout >> 6;
        const mask = ~(-1 << (width - inChunks));
        // All ones if a second chunk follows, which is too hard to predict for a branch.
        const second = (((bits >> (width - 1)) & inChunks) << 31) >> 31;
        if ((second & (bits >> (2 * width - 1)) & 1) === 0) {
          fields[index] = (bits & mask) | ((second & (bits >> width) & mask) << (width - 1));
          position += width + (second & width);
          continue;
        }
      }
      position = this.readField(position, layout, index);
    }
    this.position = position;
    this.count = layouts.length - 1;
    if (tail === Encoding.array) this.readArray(this.count, abbreviation.member);
    else if (tail !== undefined) this.readBlob(this.takeLength(this.count, 8));
    if (abbreviation.char6.length !== 0) this.decodeChar6(abbreviation);
  }

  /** Fields in chunks of six bits. */
  private readSixes(from: number, to: number): void {
    const { fields, view, nearEnd } = this;
    let { position } = this;
    for (let index = from; index < to; index++) {
      const bits = position < nearEnd ? view.getInt32(position >>> 3, true) >> (position & 7) : -1;
      const ends = ~bits & MORE_FOLLOW;
      const own = (ends - 1) & ~ends;
      if (ends === 0) position = this.readField(position, SIX_BIT_CHUNKS, index);
      else {
        fields[index] = joinChunks(bits & own);
        position += 33 - Math.clz32(own);
      }
    }
    this.position = position;
  }

  /** Any field but a literal. Returns the position behind it. */
  private readField(position: number, layout: number, index: number): number {
    this.position = position;
    this.high = 0;
    this.fields[index] = layout & IN_CHUNKS ? this.vbr(layout & WIDTH_MASK) : this.fixed(layout);
    if (this.high !== 0) {
      if (index === 0) this.fail('a length or a code is out of range');
      this.highs[index - 1] = this.high;
      this.hasHighs = true;
    }
    return this.position;
  }

  /** The last field that was read, which is no operand. */
  private takeLength(index: number, bitsEach: number): number {
    if (this.hasHighs && this.highs[index - 1] !== 0) this.fail('a length or a code is out of range');
    this.count = index - 1;
    return this.checkedLength(this.fields[index], bitsEach);
  }

  /** The members take the place of their count, which is the field at `from`. */
  private readArray(from: number, layout: number): void {
    const to = from + this.takeLength(from, layout & WIDTH_MASK);
    if (to > this.fields.length) this.grow(to);
    if (layout === SIX_BIT_CHUNKS) this.readSixes(from, to);
    else for (let index = from; index < to; index++) this.readField(this.position, layout, index);
    this.count = to - 1;
  }

  private decodeChar6({ char6, layouts: { length: count } }: Abbreviation): void {
    const { fields } = this;
    for (let at = 0; at < char6.length; at++) {
      const field = char6[at];
      const to = field < count ? field + 1 : this.count + 1;
      for (let index = Math.min(field, count - 1); index < to; index++) fields[index] = CHAR6.charCodeAt(fields[index]);
    }
  }

  private clearHighs(): void {
    const { highs, count } = this;
    for (let index = 0; index < count; index++) highs[index] = 0;
    this.hasHighs = false;
  }

  private readBlob(length: number): void {
    this.alignToWord();
    const start = this.position / 8;
    this.blob = this.bytes.subarray(start, start + this.checkedLength(length, 8));
    this.position += length * 8;
    this.alignToWord();
  }

  /** How many operands of the record were not taken yet. */
  get left(): number {
    return this.count - this.at;
  }

  /** The low half of the next operand, as a signed number. */
  take(): number {
    if (this.at >= this.count) this.fail('a record is too short');
    return this.lows[this.at++];
  }

  /** As `take`, for an operand that later versions added: 0 if it is absent. */
  optional(): number {
    return this.at < this.count ? this.lows[this.at++] : 0;
  }

  /** The low half of an operand, without taking it. */
  lowAt(index: number): number {
    return this.lows[index];
  }

  /** The high half of the operand that was just taken. */
  get takenHigh(): number {
    return this.hasHighs ? this.highs[this.at - 1] : 0;
  }

  takeBig(): bigint {
    const low = BigInt(this.take() >>> 0);
    return this.takenHigh ? (BigInt(this.takenHigh >>> 0) << 32n) | low : low;
  }

  /** An unsigned operand of 64 bits, as a number where that is exact. */
  takeUnsigned(): number | bigint {
    const low = this.take() >>> 0;
    const high = this.takenHigh >>> 0;
    return high < 1 << 21 ? high * 2 ** 32 + low : (BigInt(high) << 32n) | BigInt(low);
  }

  /** An operand that has its sign in the lowest bit. */
  takeSigned(): number | bigint {
    const low = this.take();
    if (this.takenHigh === 0 && low !== 1) return low & 1 ? 0 - (low >>> 1) : low >>> 1;
    this.at--;
    const bits = this.takeBig();
    return bits === 1n ? -(1n << 63n) : bits & 1n ? -(bits >> 1n) : bits >> 1n;
  }

  /** An integer of `words` operands, read as unsigned. */
  takeWide(words: number): bigint {
    const digits: string[] = [];
    for (let word = 0; word < words; word++)
      digits.push(BigInt.asUintN(64, BigInt(this.takeSigned())).toString(16).padStart(16, '0'));
    return BigInt(`0x0${digits.reverse().join('')}`);
  }

  /** The bounds of a range of integers. */
  takeRange(bits: number): [bigint, bigint] {
    if (bits <= 64)
      return [this.takeSigned(), this.takeSigned()].map((bound) => signed(bits, bound)) as [bigint, bigint];
    const [lowerWords, upperWords] = [this.take(), this.takenHigh];
    return [signed(bits, this.takeWide(lowerWords)), signed(bits, this.takeWide(upperWords))];
  }

  /** The member of `table` that the next operand numbers. */
  takeFrom<T>(table: readonly (T | undefined)[], what: string): T {
    return this.pick(table, this.take(), what);
  }

  pick<T>(table: readonly (T | undefined)[], index: number, what: string): T {
    const found = index >= 0 && index < table.length ? table[index] : undefined;
    return found === undefined ? this.failToFind(what, index) : found;
  }

  private failToFind(what: string, index: number): never {
    return this.fail(`there is no ${what} with the number ${index >>> 0}`);
  }

  /** Whether all operands are the same, which no other way finds as quickly. */
  get isUniform(): boolean {
    const { lows, highs, count, hasHighs } = this;
    for (let index = 1; index < count; index++)
      if (lows[index] !== lows[0] || (hasHighs && highs[index] !== highs[0])) return false;
    return true;
  }

  /** An alignment in bytes, from its logarithm plus one. */
  decodeAlign(stored: number): number {
    if (stored >>> 0 > 33) this.fail('an alignment is too large');
    return stored === 0 ? 0 : stored <= 31 ? 1 << (stored - 1) : 2 ** (stored - 1);
  }

  /** Text with one byte in each operand; by default all that are left. */
  takeText(length = this.left): string {
    if (length < 0 || length > this.left) this.fail('a string is longer than its record');
    const { lows, at } = this;
    const end = (this.at += length);
    let allBits = 0;
    for (let index = at; index < end; index++) allBits |= lows[index];
    if (length <= FLAT_TEXT && allBits >>> 7 === 0) {
      let text = '';
      for (let index = at; index < end; index++) text += String.fromCharCode(lows[index]);
      return text;
    }
    const codes = lows.subarray(at, end);
    if (length <= SHORT_TEXT && allBits >>> 7 === 0) return String.fromCharCode.apply(null, codes as never);
    return bytesToText(new Uint8Array(codes));
  }

  /** Text that ends at a zero. */
  takeCString(): string {
    const text = this.takeText(this.lows.subarray(this.at, this.count).indexOf(0));
    this.at++;
    return text;
  }

  /** Keeps the operands of the current record. The function that is returned makes it current again. */
  save(): () => void {
    const { count } = this;
    const lows = this.lows.slice(0, count);
    const highs = this.highs.slice(0, count);
    return () => {
      this.highs.fill(0, 0, this.count).set(highs);
      this.lows.set(lows);
      this.count = count;
      this.at = 0;
      this.hasHighs = true;
    };
  }
}

const signed = (bits: number, value: number | bigint): bigint => BigInt.asIntN(bits, BigInt(value));

/** Cuts strings out of a table of bytes. Nearly all tables are ASCII, and are decoded in one go. */
export function stringCutter(table: Uint8Array, reader: BitReader): (offset: number, size: number) => string {
  const whole = new TextDecoder().decode(table);
  const isAscii = whole.length === table.length && !whole.includes('\ufffd');
  return (offset, size) => {
    if (offset < 0 || size < 0 || offset + size > table.length) reader.fail('a string lies outside its table');
    return isAscii ? whole.slice(offset, offset + size) : bytesToText(table.subarray(offset, offset + size));
  };
}
