/** Seeded damage to valid inputs. */
export type Random = (limit: number) => number;

export const pick = <T>(items: readonly T[], next: Random) => items[next(items.length)];

const EDGES = [0, 1, 2, 0x7f, 0x80, 0xff, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff];

/** Mostly keeps the length, since a binary format finds any shift at once. */
export function mutateBytes(input: Uint8Array, next: Random) {
  let bytes = Buffer.from(input);
  for (let count = 1 + next(3); count > 0 && bytes.length >= 8; count--) {
    const at = next(bytes.length);
    const word = () => 4 * next(bytes.length >> 2);
    const kind = next(20);
    if (kind < 8) bytes[at] ^= 1 << next(8);
    else if (kind < 11) bytes[at] = next(256);
    else if (kind < 14) bytes[word()] = next(64);
    else if (kind < 16) bytes.writeUInt32LE(pick(EDGES, next), word());
    else if (kind < 18) bytes.writeUInt32LE(bytes.readUInt32LE(word()), word());
    else if (kind < 19) bytes = Buffer.concat([bytes.subarray(0, word()), bytes.subarray(word())]);
    else bytes = bytes.subarray(0, at);
  }
  return bytes;
}

const ODD_TOKENS = [
  ...'0 -1 4294967295 4294967296 18446744073709551616 1e999 0x 0xFFFFFFFFFFFFFFFFF i0 i8388608 void __proto__ constructor'.split(
    ' ',
  ),
  ...'"\\\0\n\r\xff()[]{}<>*,;:=!#%@$'.split(''),
];

/** Drops, repeats and exchanges tokens and lines. The text holds one byte in each character. */
export function mutateText(text: string, next: Random, words: readonly string[] = []) {
  let result = text;
  for (let count = 1 + next(3); count > 0; count--) {
    const kind = next(12);
    const parts: string[] = result.match(kind < 3 ? /.*\n?/g : /[%@!#$]?[-\w.]+ *|"[^"\n]*" *|[^] */g) ?? [''];
    const at = next(parts.length);
    // A token of the same sort gets further into the reader.
    const alike = () =>
      pick(
        parts.filter((part) => part[0] === parts[at][0]),
        next,
      );
    if (kind === 0 || kind === 3) parts[at] = '';
    else if (kind === 1 || kind === 4) parts[at] += pick(parts, next);
    else if (kind === 2 || kind === 5) parts[at] = pick(parts, next);
    else if (kind < 9) parts[at] = alike();
    else if (kind < 11)
      parts[at] = `${pick(words.length && next(2) ? words : ODD_TOKENS, next)}${pick(['', ' '], next)}`;
    else if (next(4)) parts[at] = parts[at].repeat(2 + next(400));
    else parts.length = at;
    result = parts.join('');
  }
  return result;
}
