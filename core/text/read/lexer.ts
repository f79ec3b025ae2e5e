/** Splits the bytes of a `.ll` file into tokens, one at a time. */
import { ATTRIBUTES } from '../../ir/attributes.ts';
import { CALLING_CONVENTIONS } from '../../ir/calling-conventions.ts';
import { LIMITS } from '../../ir/limits.ts';
import { FAST_MATH, Flag, type Opcode, OPCODES } from '../../ir/opcodes.ts';
import { type Source, UserError } from '../../ir/source.ts';
import { internalize } from '../../ir/strings.ts';
import * as types from '../../ir/types.ts';
import { ALPHANUMERIC, byteTable, Char } from '../characters.ts';
import { RecentWords } from './recent-words.ts';
import { decode, type Word, WordTable } from './words.ts';

/** Punctuation is its own `Char`. These are the other tokens, with the lexer's field that holds their content. */
export enum Token {
  end = 128,
  /** `keyword`, `word` */
  keyword,
  /** `name:`, `"name":`; `word` */
  label,
  /** `3:`; `number` */
  labelId,
  /** `%name`; `word` */
  local,
  /** `%3`; `number` */
  localId,
  /** `@name`; `word` */
  global,
  /** `@3`; `number` */
  globalId,
  /** `$name`; `word` */
  comdat,
  /** `!name`; `word` */
  metadataName,
  /** `!3`; `number` */
  metadataId,
  /** `#3`; `number` */
  attributeGroup,
  /** `#dbg_value`; `word` */
  record,
  /** An integer of up to 9 digits, which is always a small integer to V8; `number` */
  integer,
  /** Any other number; `word` */
  literal,
  /** The text between the quotes is from `start + 1` to `position - 1`. */
  string,
}

export const IS_NAME_BYTE = byteTable(`${ALPHANUMERIC}-$._`);
const IS_LITERAL_BYTE = byteTable(`${ALPHANUMERIC}-+$._`);
const IS_PUNCTUATION = byteTable('=,*[]{}()<>|^:');

const PRIMITIVES = new Map<string, types.Type>(
  [
    types.VOID,
    types.LABEL,
    types.METADATA,
    types.TOKEN,
    types.X86_MMX,
    types.X86_AMX,
    types.HALF,
    types.BFLOAT,
    types.FLOAT,
    types.DOUBLE,
    types.X86_FP80,
    types.FP128,
    types.PPC_FP128,
  ].map((type) => [String(type), type]),
);
const FLAGS = new Map<string, number>([...Object.entries(Flag), ['fast', FAST_MATH]]);

export class Lexer {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  private readonly words: WordTable;
  private readonly names: RecentWords;
  private readonly literals: RecentWords;
  private readonly spans: RecentWords;
  token: Token | Char = Token.end;
  /** Where the current token starts. */
  start = 0;
  /** Where the current token ends. */
  position = 0;
  /** Empty unless the token is a keyword. */
  keyword = '';
  word: Word;
  number = 0;
  private depth = 0;

  constructor(readonly source: Source) {
    // A plain view, so that the hot loops see one kind of array whatever the caller passed.
    this.bytes = new Uint8Array(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
    const view = (this.view = new DataView(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length));
    this.words = new WordTable(this.bytes, view);
    [this.names, this.literals, this.spans] = [new RecentWords(view), new RecentWords(view), new RecentWords(view)];
    this.word = this.words.intern(0, 0);
  }

  fail(message: string, offset = this.start): never {
    throw new UserError(message, this.source.locate(offset));
  }

  /** Fails with what should have come, and what came. */
  expected(what: string): never {
    if (this.token === Token.end)
      this.fail(`expected ${what}, but the file ends here`, this.bytes.findLastIndex((byte) => byte > Char.space) + 1);
    return this.fail(
      `expected ${what}, but found '${decode(this.bytes, this.start, Math.min(this.position, this.start + 40))}'`,
    );
  }

  /** Continues with the token at `offset`. */
  seek(offset: number): void {
    this.position = offset;
    this.depth = 0;
    this.next();
  }

  next(): void {
    const { bytes } = this;
    const { length } = bytes;
    let at = this.position;
    let byte = 0;
    for (; ; at++) {
      if (at >= length) {
        this.start = this.position = length;
        this.keyword = '';
        this.token = Token.end;
        return;
      }
      byte = bytes[at];
      if (byte === Char.space || byte === Char.newline) continue;
      if (byte > Char.space && byte !== Char.semicolon && byte !== Char.slash) break;
      at = this.skipSpace(at) - 1;
    }
    this.start = at;
    this.keyword = '';
    if (IS_PUNCTUATION[byte] === 1) {
      this.position = at + 1;
      this.token = byte;
    } else if (byte > Char.at) this.lexKeyword(at);
    else if (byte === Char.percent) this.lexName(at + 1, Token.local, Token.localId);
    else if (byte >= Char.zero && byte <= Char.nine) this.lexNumber(at, 1);
    else this.lexOther(at, byte);
  }

  /** The offset behind the comment or unusual white space at `at`. */
  skipSpace(at: number): number {
    const { bytes } = this;
    const byte = bytes[at];
    if (byte === Char.tab || byte === Char.carriageReturn) return at + 1;
    if (byte === Char.semicolon) {
      let end = at;
      while (end < bytes.length && bytes[end] !== Char.newline && bytes[end] !== Char.carriageReturn) end++;
      return end;
    }
    if (byte !== Char.slash || bytes[at + 1] !== Char.star) this.failOnByte(at);
    for (let end = at + 3; end < bytes.length; end++)
      if (bytes[end] === Char.slash && bytes[end - 1] === Char.star) return end + 1;
    return this.fail('this comment is never closed', at);
  }

  private failOnByte(at: number): never {
    const byte = this.bytes[at];
    if (byte > Char.space && byte < 0x7f) this.fail(`unexpected character '${String.fromCharCode(byte)}'`, at);
    const hint = byte < 0x80 ? 'this is not LLVM IR text' : 'a name that is not ASCII needs double quotes';
    return this.fail(`unexpected byte 0x${byte.toString(16).padStart(2, '0')}: ${hint}`, at);
  }

  /** Interns the name that starts at `from`, and moves `position` behind it. */
  private scanName(from: number): Word {
    const guess = this.names.guessName(from);
    if (guess === undefined || IS_NAME_BYTE[this.bytes[from + guess.length]] === 1)
      return this.names.remember(this.scanRun(from, from, IS_NAME_BYTE));
    this.position = from + guess.length;
    return guess;
  }

  /** The name that starts at an offset, wherever the current token is. */
  nameAt(from: number): Word {
    const { position } = this;
    const name = this.scanName(from);
    this.position = position;
    return name;
  }

  /** Interns the text from `start` to the first byte behind `from` that is not in the table, and moves `position` there. */
  private scanRun(start: number, from: number, table: Uint8Array): Word {
    const { bytes } = this;
    const { length } = bytes;
    let at = from;
    while (at < length && table[bytes[at]] === 1) at++;
    this.position = at;
    return this.words.intern(start, at);
  }

  private takeColon(): boolean {
    if (this.position === this.bytes.length || this.bytes[this.position] !== Char.colon) return false;
    this.position++;
    return true;
  }

  private lexKeyword(at: number): void {
    const word = (this.word = this.scanName(at));
    if (word.keyword === '' && word.length === 0) this.failOnByte(at);
    if (this.takeColon()) {
      this.token = Token.label;
    } else {
      this.token = Token.keyword;
      this.keyword = this.keywordOf(word);
    }
  }

  /** The word's text, comparable by identity. */
  keywordOf(word: Word): string {
    if (word.keyword === '') this.classify(word);
    return word.keyword;
  }

  private classify(word: Word): void {
    const { text } = word;
    word.keyword = internalize(text);
    const bits = /^i[1-9]\d*$/.test(text) ? Number(text.slice(1)) : 0;
    word.type = bits && bits <= LIMITS.integerBits ? types.intType(bits) : PRIMITIVES.get(text);
    word.opcode = Object.hasOwn(OPCODES, text) ? OPCODES[text as Opcode] : undefined;
    word.flag = FLAGS.get(text) ?? 0;
    word.attribute = ATTRIBUTES.get(text);
    word.isCallingConv = CALLING_CONVENTIONS.has(text) || /^(cc\d*|ccc|riscv_vls_cc)$/.test(text);
  }

  /** Reads digits into `number`, and returns the offset behind them. */
  private scanDigits(from: number): number {
    const { bytes } = this;
    const { length } = bytes;
    let value = 0;
    let at = from;
    for (; at < length; at++) {
      const digit = bytes[at] - Char.zero;
      if (digit < 0 || digit > 9) break;
      value = (value * 10 + digit) | 0;
    }
    this.number = value;
    return (this.position = at);
  }

  /** A name or number behind a sigil. */
  lexName(from: number, named: Token, numbered: Token): void {
    const digits = this.scanDigits(from) - from;
    if (digits > 0) {
      if (digits > 9) this.fail('this number is too large for a name');
      this.token = numbered;
      return;
    }
    this.token = named;
    if (this.bytes[from] === Char.quote) this.word = this.scanQuotedName(from);
    else if ((this.word = this.scanName(from)).length === 0)
      this.fail(`expected a name after '${String.fromCharCode(this.bytes[from - 1])}'`);
  }

  private lexNumber(from: number, sign: number): void {
    const { bytes } = this;
    const end = this.scanDigits(from);
    if (
      end > from &&
      end - from <= 9 &&
      (end === bytes.length || IS_NAME_BYTE[bytes[end]] === 0 || this.isLaneCount(from, end))
    ) {
      if (sign < 0) this.number = -this.number | 0;
      this.token = sign > 0 && this.takeColon() ? Token.labelId : Token.integer;
      return;
    }
    const { start } = this;
    const guess = this.literals.guessName(start);
    const isRight = guess !== undefined && IS_LITERAL_BYTE[bytes[start + guess.length]] === 0;
    if (isRight) this.position = start + guess.length;
    this.word = isRight ? guess : this.literals.remember(this.scanRun(start, end, IS_LITERAL_BYTE));
    this.token = this.takeColon() ? Token.label : Token.literal;
  }

  /** LLVM takes `<2x float>` for `<2 x float>`. */
  private isLaneCount(from: number, end: number): boolean {
    const { bytes } = this;
    return (
      bytes[end] === Char.x &&
      bytes[from] !== Char.zero &&
      !IS_NAME_BYTE[bytes[end + 1]] &&
      bytes[end + 1] !== Char.colon
    );
  }

  private lexOther(at: number, byte: number): void {
    const following = this.bytes[at + 1];
    if (byte === Char.at) this.lexName(at + 1, Token.global, Token.globalId);
    else if (byte === Char.hash) this.lexName(at + 1, Token.record, Token.attributeGroup);
    else if (byte === Char.minus || byte === Char.plus) this.lexNumber(at + 1, byte === Char.minus ? -1 : 1);
    else if (byte === Char.bang) this.lexMetadata(at + 1);
    else if (byte === Char.quote) {
      this.position = this.endOfString(at);
      this.token = Token.string;
      if (this.bytes[this.position] !== Char.colon) return;
      this.word = this.scanQuotedName(at);
      this.position++;
      this.token = Token.label;
    } else if (byte === Char.dollar) {
      this.scanName(at);
      if (this.bytes[this.position] === Char.colon) return this.lexKeyword(at);
      this.word = following === Char.quote ? this.scanQuotedName(at + 1) : this.scanName(at + 1);
      this.token = Token.comdat;
    } else this.lexKeyword(at);
  }

  private lexMetadata(from: number): void {
    const { bytes } = this;
    if (IS_NAME_BYTE[bytes[from]] !== 1 && bytes[from] !== Char.backslash) {
      this.position = from;
      this.token = Char.bang;
      return;
    }
    if (bytes[from] !== Char.backslash) this.lexName(from, Token.metadataName, Token.metadataId);
    else this.position = from;
    if (bytes[this.position] !== Char.backslash) return;
    while (IS_NAME_BYTE[bytes[this.position]] === 1 || bytes[this.position] === Char.backslash) this.position++;
    const name = unescape(bytes.subarray(from, this.position));
    this.word = this.words.internCopy(name);
    this.token = Token.metadataName;
  }

  /** The offset behind the string whose opening quote is at `at`. */
  endOfString(at: number): number {
    const { bytes } = this;
    for (let end = at + 1; end < bytes.length; end++) if (bytes[end] === Char.quote) return end + 1;
    return this.fail('this string is never closed', at);
  }

  private scanQuotedName(at: number): Word {
    this.position = this.endOfString(at);
    const name = unescape(this.bytes.subarray(at + 1, this.position - 1));
    if (name.includes(0)) this.fail('a name cannot hold a zero byte');
    return this.words.internCopy(name);
  }

  /** Interns the source from the current token to the next `close`, if that is near. It lets the parser remember whole types and constants. */
  spanUpTo(close: Char): Word | undefined {
    const { bytes, start } = this;
    const guess = this.spans.guessSpan(start);
    if (guess !== undefined) return guess;
    const limit = Math.min(bytes.length, start + 512);
    for (let at = start; at < limit; at++)
      if (bytes[at] === close) return this.spans.remember(this.words.intern(start, at + 1));
    return undefined;
  }

  /** Whether the last token that was taken ends at this offset. */
  hasJustPassed(offset: number): boolean {
    let at = offset;
    while (at < this.start && this.bytes[at] <= Char.space) at++;
    return at === this.start;
  }

  /** Moves on to the token behind a span from `spanUpTo`. */
  skipSpan(span: Word): void {
    this.position = this.start + span.length;
    this.next();
  }

  /** Whether the line ahead of the current token is this comment. */
  followsComment(comment: string): boolean {
    let end = this.start;
    while (end > 0 && this.bytes[end - 1] <= Char.space) end--;
    return this.hasTextAt(end - comment.length, comment);
  }

  hasTextAt(offset: number, text: string): boolean {
    for (let index = 0; index < text.length; index++)
      if (this.bytes[offset + index] !== text.charCodeAt(index)) return false;
    return true;
  }

  /** Bracket whatever reads itself recursively with `enter` and `leave`. */
  enter(): void {
    if (++this.depth > LIMITS.nesting) this.fail(`this is nested more than ${LIMITS.nesting} levels deep`);
  }

  leave(levels = 1): void {
    this.depth -= levels;
  }
}

const hexDigit = (byte: number | undefined): number => parseInt(String.fromCharCode(byte ?? 0), 16);

export function unescape(text: Uint8Array): Uint8Array {
  if (!text.includes(Char.backslash)) return text;
  const result = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    let byte = text[at];
    if (byte === Char.backslash) {
      const escaped = 16 * hexDigit(text[at + 1]) + hexDigit(text[at + 2]);
      if (text[at + 1] === Char.backslash) at++;
      else if (!Number.isNaN(escaped)) [byte, at] = [escaped, at + 2];
    }
    result[length++] = byte;
  }
  return result.subarray(0, length);
}
