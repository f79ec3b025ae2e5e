import { byteTable } from '../characters.ts';

/** Finds the next of a few bytes in a long text, looking at two at a time. */
export class ByteFinder {
  private readonly single: Uint8Array;
  /** By two bytes, whether either is sought. Made on first use. */
  private pairs: Uint8Array | undefined = undefined;

  constructor(private readonly characters: string) {
    this.single = byteTable(characters);
  }

  private makePairs(): Uint8Array {
    const pairs = new Uint8Array(1 << 16);
    pairs.set(this.single);
    for (let filled = 256; filled < pairs.length; filled *= 2) pairs.copyWithin(filled, 0, filled);
    for (const character of this.characters)
      pairs.fill(1, character.charCodeAt(0) << 8, (character.charCodeAt(0) + 1) << 8);
    return pairs;
  }

  /** Returns `length` if there is none. */
  find(text: DataView, from: number, length: number): number {
    const pairs = (this.pairs ??= this.makePairs());
    let at = from;
    for (; at + 8 <= length; at += 8) {
      const first = text.getInt32(at, true);
      const second = text.getInt32(at + 4, true);
      if ((pairs[first & 0xffff] | pairs[first >>> 16] | pairs[second & 0xffff] | pairs[second >>> 16]) !== 0) break;
    }
    while (at < length && this.single[text.getUint8(at)] === 0) at++;
    return at;
  }
}
