/** Splits the rest of a line into its local names, its debug location, and its shape, which is all the other text. */
import { Char, TOP_BITS } from '../characters.ts';
import { IS_NAME_BYTE } from './lexer.ts';
import type { LocalName } from './locals.ts';
import type { Parser } from './parser.ts';

export const NO_LOCATION = -1;
const FAILED = -1;

/** Of one line, in groups of four bytes. */
const LONGEST = 128;
const MOST_KEPT = 1 << 22;
/** The four bytes `dbg `. */
const DBG = 0x20676264;

export class LineShape {
  hash = 0;
  /** The offset of the line break. */
  end = 0;
  /** The number in `!dbg !N`. */
  location = NO_LOCATION;
  nameCount = 0;
  readonly names: LocalName[] = [];
  readonly offsets = new Int32Array(LONGEST);
  /** The text in groups of four bytes. A group ends early behind a `%`, a `!` or the line break. */
  private readonly groups = new Int32Array(LONGEST + 1);
  private length = 0;
  /** The groups of the shapes that were kept, each behind their count. */
  private kept = new Int32Array(0);
  private keptLength = 0;
  private number = 0;

  constructor(private readonly p: Parser) {}

  /** Returns false for a line that is long, the last, or holds something unusual, such as a tab or a quoted name. */
  scan(from: number): boolean {
    const { groups } = this;
    const { view, bytes } = this.p;
    const limit = bytes.length - 16;
    let hash = 0;
    this.length = this.nameCount = 0;
    this.location = NO_LOCATION;
    for (let at = from, length = 0; at !== FAILED && at < limit && length < LONGEST;) {
      const group = view.getInt32(at, true);
      // The top bit of each byte that is `%`, `!`, not ASCII, or a line break or below it. Only the lowest is sure to be right.
      const stops = ((((group | 0x04040404) ^ 0x25252525) - 0x01010101) | (group - 0x0b0b0b0b) | group) & TOP_BITS;
      const bits = (stops - 1) & ~stops;
      groups[length++] = group & bits;
      hash = Math.imul(hash ^ (hash >>> 15) ^ (group & bits), 0x2c1b3c6d);
      if (stops === 0) {
        at += 4;
        continue;
      }
      at += (32 - Math.clz32(bits)) >> 3;
      const stop = view.getUint8(at);
      this.length = length;
      if (stop === Char.newline) {
        this.end = at;
        this.hash = hash ^ (hash >>> 16);
        return true;
      }
      at = stop === Char.percent ? this.takeName(at) : stop === Char.bang ? this.takeLocation(at) : FAILED;
      if (this.length !== length) hash ^= groups[length++];
    }
    return false;
  }

  /** Like the next two, it returns the offset behind what it took. A type's name is part of the shape. */
  private takeName(sigil: number): number {
    let end = this.takeNumber(sigil + 1);
    let name: LocalName = this.number;
    if (end === sigil + 1) {
      if (IS_NAME_BYTE[this.p.bytes[end]] === 0) return FAILED;
      name = this.p.nameAt(end);
      end += name.length;
      if (name.namedType !== undefined) {
        this.groups[this.length++] = ~name.namedType.id;
        return end;
      }
    }
    this.offsets[this.nameCount] = sigil;
    this.names[this.nameCount++] = name;
    return end;
  }

  private takeLocation(bang: number): number {
    const { view } = this.p;
    if (view.getInt32(bang + 1, true) !== DBG) return bang + 1;
    const end = view.getUint8(bang + 5) === Char.bang ? this.takeNumber(bang + 6) : FAILED;
    if (end === bang + 6 || this.location !== NO_LOCATION) return FAILED;
    this.location = this.number;
    this.groups[this.length++] = 0;
    return end;
  }

  private takeNumber(from: number): number {
    const { bytes } = this.p;
    let value = 0;
    for (let at = from; at < from + 9 && at < bytes.length; at++) {
      const digit = bytes[at] - Char.zero;
      if (digit < 0 || digit > 9) {
        this.number = value;
        return at;
      }
      value = value * 10 + digit;
    }
    return FAILED;
  }

  /** Whether the line has a shape that `keep` returned. */
  equals(shape: number): boolean {
    const { groups, kept, length } = this;
    if (kept[shape] !== length) return false;
    for (let index = 0; index < length; index++) if (kept[shape + 1 + index] !== groups[index]) return false;
    return true;
  }

  /** Undefined if there is no more room. */
  keep(): number | undefined {
    const { groups, length, keptLength } = this;
    if (keptLength > MOST_KEPT) return undefined;
    if (keptLength + length >= this.kept.length) {
      const larger = new Int32Array(4 * (keptLength + LONGEST));
      larger.set(this.kept);
      this.kept = larger;
    }
    this.kept[keptLength] = length;
    for (let index = 0; index < length; index++) this.kept[keptLength + 1 + index] = groups[index];
    this.keptLength += length + 1;
    return keptLength;
  }
}
