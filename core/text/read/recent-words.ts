/** Guesses the next word from its first eight bytes, which spares scanning it byte by byte and hashing it. */
import { TOP_BITS } from '../characters.ts';
import { Word } from './words.ts';

/** Its bytes are not ASCII, so no guess fits it. */
const NO_WORD = new Word(-1, -1, 0, 0, new DataView(new ArrayBuffer(0)), 0);

/** Of four bytes, the bits of those ahead of the first that is a colon or is below `-`, as white space, `,` and `(` are. */
function bitsAheadOfStop(group: number): number {
  const stops = ((group - 0x2d2d2d2d) | ((group ^ 0x3a3a3a3a) - 0x01010101)) & TOP_BITS;
  return ((stops - 1) & ~stops) >> 7;
}

/** The last word of one kind that was seen with each start. A guess is in the source, but the text may go on behind it. */
export class RecentWords {
  private readonly words: Word[];
  private readonly shift: number;
  /** No word is guessed that reaches this far. */
  private readonly limit: number;

  constructor(private readonly view: DataView) {
    this.limit = view.byteLength - 8;
    const slotBits = view.byteLength < 2 ** 16 ? 8 : 11;
    this.words = Array<Word>(1 << slotBits).fill(NO_WORD);
    this.shift = 32 - slotBits;
  }

  private slotOf(first: number, second: number): number {
    return Math.imul(first ^ Math.imul(second, 0x2c1b3c6d), 0x297a2d39) >>> this.shift;
  }

  guessName(start: number): Word | undefined {
    if (start >= this.limit) return undefined;
    const first = this.view.getInt32(start, true);
    const second = this.view.getInt32(start + 4, true);
    const firstBits = bitsAheadOfStop(first);
    return this.match(start, first & firstBits, second & bitsAheadOfStop(second) & (firstBits >> 31));
  }

  /** For texts that hold spaces. One of fewer than eight bytes is never guessed. */
  guessSpan(start: number): Word | undefined {
    if (start >= this.limit) return undefined;
    return this.match(start, this.view.getInt32(start, true), this.view.getInt32(start + 4, true));
  }

  private match(start: number, first: number, second: number): Word | undefined {
    const word = this.words[this.slotOf(first, second)];
    if (word.first !== first || word.second !== second) return undefined;
    return word.length <= 8 || (word.length < this.limit - start && word.endsAs(this.view, start)) ? word : undefined;
  }

  remember(word: Word): Word {
    return (this.words[this.slotOf(word.first, word.second)] = word);
  }
}
