/** The bytes that the text format gives a meaning to. */
export enum Char {
  tab = 9,
  newline = 10,
  carriageReturn = 13,
  space = 32,
  bang = 33,
  quote = 34,
  hash = 35,
  dollar = 36,
  percent = 37,
  openParen = 40,
  closeParen = 41,
  star = 42,
  plus = 43,
  comma = 44,
  minus = 45,
  slash = 47,
  zero = 48,
  nine = 57,
  colon = 58,
  semicolon = 59,
  less = 60,
  equals = 61,
  greater = 62,
  at = 64,
  openBracket = 91,
  backslash = 92,
  closeBracket = 93,
  caret = 94,
  p = 112,
  r = 114,
  t = 116,
  x = 120,
  openBrace = 123,
  bar = 124,
  closeBrace = 125,
}

/** The comment that stood for an unnamed block's label until LLVM 8. */
export const OLD_LABEL = '; <label>:';

/** Of each of four bytes. */
export const TOP_BITS = 0x80808080 | 0;

export const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** A table by byte, with 1 for each of the characters. */
export function byteTable(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (let index = 0; index < characters.length; index++) table[characters.charCodeAt(index)] = 1;
  return table;
}
