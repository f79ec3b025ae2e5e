/**
 * IR names and strings are bytes, and nearly always UTF-8. They are held as JavaScript strings. A byte that is not
 * part of valid UTF-8 is held as a lone surrogate, U+DC80 to U+DCFF, so that it is written back unchanged.
 */
const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();
const RAW_BYTE = 0xdc00;
const HAS_RAW_BYTE = /[\udc80-\udcff]/u;

export function bytesToText(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : RAW_BYTE + byte)).join('');
  }
}

export function textToBytes(text: string): Uint8Array {
  if (!HAS_RAW_BYTE.test(text)) return encoder.encode(text);
  return Uint8Array.from(
    Array.from(text).flatMap((char) =>
      HAS_RAW_BYTE.test(char) ? char.charCodeAt(0) - RAW_BYTE : [...encoder.encode(char)],
    ),
  );
}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  chunks.reduce((offset, chunk) => (joined.set(chunk, offset), offset + chunk.length), 0);
  return joined;
}

export const hexEscape = (byte: number): string => `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`;

export function escapeByte(byte: number): string {
  if (byte === 0x5c) return '\\\\';
  return byte >= 0x20 && byte < 0x7f && byte !== 0x22 ? String.fromCharCode(byte) : hexEscape(byte);
}

/** The text between double quotes, escaped as LLVM escapes it. */
export function quote(text: string): string {
  return `"${/[^ !#-[\]-~]/.test(text) ? Array.from(textToBytes(text), escapeByte).join('') : text}"`;
}

/** A name as it stands after `%`, `@` or `$`. */
export function quoteName(name: string): string {
  return /^[-a-zA-Z._][-a-zA-Z._0-9]*$/.test(name) ? name : quote(name);
}

/** The same text as a property key, which V8 compares with other keys and with literals by identity. */
export function internalize(text: string): string {
  // An object without a prototype is a plain hash table, so the key gives it no new hidden class.
  const table: Record<string, true> = Object.create(null);
  table[text] = true;
  for (const key in table) return key;
  return text;
}
