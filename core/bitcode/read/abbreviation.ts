import { Encoding } from '../codes.ts';

/** A field's layout holds its width in the low bits. This bit says that it comes in chunks of that width. */
export const IN_CHUNKS = 64;
export const WIDTH_MASK = IN_CHUNKS - 1;
/** The layout of the commonest field, which every operand of an unabbreviated record has. */
export const SIX_BIT_CHUNKS = IN_CHUNKS | 6;

/** How a kind of record is stored. */
export class Abbreviation {
  /** For each field, of which the first is the code. An array or a blob is a field that holds its length. */
  readonly layouts: number[] = [];
  /** For each field, its value if it is a literal, which has no width. */
  readonly literals: number[] = [];
  readonly tail: Encoding.array | Encoding.blob | undefined = undefined;
  /** The layout of an array's members. */
  readonly member: number = 0;
  /** The positions of fields that hold six-bit characters. That of an array's members is behind the last. */
  readonly char6: number[] = [];

  /** `parts` are encodings and their widths or values, alternating. */
  constructor(parts: readonly number[]) {
    for (let field = 0; 2 * field < parts.length; field++) {
      const encoding: Encoding = parts[2 * field];
      const argument = parts[2 * field + 1];
      const isFixed = encoding === Encoding.fixed || encoding === Encoding.char6;
      this.layouts.push(encoding === Encoding.literal ? 0 : isFixed ? argument : IN_CHUNKS | argument);
      this.literals.push(encoding === Encoding.literal ? argument : 0);
      if (encoding === Encoding.char6) this.char6.push(field);
      if (encoding === Encoding.array || encoding === Encoding.blob) this.tail = encoding;
    }
    if (this.tail === Encoding.array) this.member = this.layouts.pop()!;
  }
}
