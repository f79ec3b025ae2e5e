/** Writes fields of any width, for the few parts of a file that cannot stand on byte boundaries. */
import { type BlockId, Entry } from '../codes.ts';

export class BitWriter {
  private readonly words: number[] = [];
  /** In bits. */
  private position = 0;
  /** That of the entries of the current block. */
  private width = 2;
  private readonly outer: { width: number; lengthAt: number }[] = [];

  /** `value` must fit. */
  fixed(value: number, width: number): void {
    const index = this.position >>> 5;
    const used = this.position & 31;
    this.words[index] = used === 0 ? value : this.words[index] | (value << used);
    if (used + width > 32) this.words[index + 1] = value >>> (32 - used);
    this.position += width;
  }

  /** A number in chunks, each with a top bit that says that more follow. */
  vbr(value: number, width: number): void {
    const more = 1 << (width - 1);
    for (; value >= more; value >>>= width - 1) this.fixed((value & (more - 1)) | more, width);
    this.fixed(value, width);
  }

  entry(entry: Entry): void {
    this.fixed(entry, this.width);
  }

  /** Goes on to the next whole word, and returns the count of bytes so far. */
  align(): number {
    this.position += -this.position & 31;
    return this.position / 8;
  }

  enter(id: BlockId, width: number): void {
    this.entry(Entry.subBlock);
    this.vbr(id, 8);
    this.vbr(width, 4);
    this.outer.push({ width: this.width, lengthAt: this.align() / 4 });
    this.fixed(0, 32);
    this.width = width;
  }

  /** Ends a block. It may hold `foreignBytes` that were written elsewhere, and are spliced into the output. */
  leave(foreignBytes = 0): void {
    this.entry(Entry.endBlock);
    const { width, lengthAt } = this.outer.pop()!;
    this.words[lengthAt] = (this.align() + foreignBytes) / 4 - lengthAt - 1;
    this.width = width;
  }

  record(code: number, operands: Iterable<number>): void {
    const all = [...operands];
    this.entry(Entry.unabbreviated);
    for (const value of [code, all.length, ...all]) this.vbr(value, 6);
  }

  /** All that was written, in whole words. */
  get bytes(): Uint8Array {
    return new Uint8Array(new Int32Array(this.words).buffer);
  }
}
