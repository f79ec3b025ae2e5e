import { Encoding } from '../codes.ts';

/** The numbers that `Abbreviation.layout` has for each field. */
export const FIELD_SIZE = 4;

/** How a kind of record is stored, laid out so that one loop reads fields of all encodings alike. */
export class Abbreviation {
  /**
   * For each field: its width, the mask of its value, the bit that says that another chunk follows, and its value if it
   * is a literal. An array or a blob is a field that holds its length. The layout of an array's members follows that.
   */
  readonly layout: Int32Array;
  /** The fields ahead of an array's members, with the record's code. */
  readonly count: number;
  readonly tail: Encoding.array | Encoding.blob | undefined = undefined;
  /** The positions in the layout of fields that hold six-bit characters. */
  readonly char6: number[] = [];

  /** `parts` are encodings and their widths or values, alternating. */
  constructor(parts: readonly number[]) {
    const total = parts.length / 2;
    this.layout = new Int32Array(total * FIELD_SIZE);
    for (let field = 0; field < total; field++) {
      const encoding: Encoding = parts[2 * field];
      const argument = parts[2 * field + 1];
      this.layout.set(layoutOf(encoding, argument), field * FIELD_SIZE);
      if (encoding === Encoding.char6) this.char6.push(field);
      if (encoding === Encoding.array || encoding === Encoding.blob) this.tail = encoding;
    }
    this.count = this.tail === Encoding.array ? total - 1 : total;
  }
}

function layoutOf(encoding: Encoding, argument: number): number[] {
  if (encoding === Encoding.literal) return [0, 0, 0, argument];
  if (encoding === Encoding.fixed || encoding === Encoding.char6) return [argument, ~(-2 << (argument - 1)), 0, 0];
  return [argument, ~(-1 << (argument - 1)), 1 << (argument - 1), 0];
}

export const UNABBREVIATED = new Abbreviation([Encoding.vbr, 6, Encoding.array, 6, Encoding.vbr, 6]);
