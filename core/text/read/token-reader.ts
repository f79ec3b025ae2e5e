/** Takes the tokens that the grammar expects: punctuation, keywords, numbers, strings and lists. */
import { bytesToText } from '../../ir/strings.ts';
import { Char } from '../characters.ts';
import { Lexer, Token, unescape } from './lexer.ts';
import { decode } from './words.ts';

export class TokenReader extends Lexer {
  /** Whether the token is of this kind. Unlike a comparison, it does not make the compiler assume that it stays so. */
  at(token: Token | Char): boolean {
    return this.token === token;
  }

  accept(token: Token | Char): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expect(punctuation: Char): void {
    if (this.token !== punctuation) this.expected(`'${String.fromCharCode(punctuation)}'`);
    this.next();
  }

  acceptKeyword(keyword: string): boolean {
    if (this.keyword !== keyword) return false;
    this.next();
    return true;
  }

  expectKeyword(keyword: string): void {
    if (!this.acceptKeyword(keyword)) this.expected(`'${keyword}'`);
  }

  /** Takes the keyword if it is one of the choices. */
  acceptOneOf<T extends string>(choices: readonly T[]): T | undefined {
    const choice = this.keyword as T;
    if (choice === '' || !choices.includes(choice)) return undefined;
    this.next();
    return choice;
  }

  expectOneOf<T extends string>(choices: readonly T[], what: string): T {
    return this.acceptOneOf(choices) ?? this.expected(what);
  }

  /** An integer that is not negative. */
  readCount(): number {
    if (this.token === Token.literal) return Number(this.readBigInt());
    if (this.token !== Token.integer || this.number < 0) this.expected('a number');
    const { number } = this;
    this.next();
    return number;
  }

  readBigInt(): bigint {
    let value: bigint;
    if (this.token === Token.integer) value = BigInt(this.number);
    else if (this.token === Token.literal && /^-?\d+$/.test(this.word.text)) value = BigInt(this.word.text);
    else if (/^[us]0x[\da-fA-F]+$/.test(this.keyword)) {
      value = BigInt(this.keyword.slice(1));
      if (this.keyword[0] === 's') value = BigInt.asIntN(value.toString(2).length, value);
    } else this.expected('an integer');
    this.next();
    return value;
  }

  readStringBytes(): Uint8Array {
    if (this.token !== Token.string) this.expected('a string');
    const content = unescape(this.bytes.subarray(this.start + 1, this.position - 1));
    this.next();
    return content;
  }

  readString(): string {
    if (this.token !== Token.string) this.expected('a string');
    const text = decode(this.bytes, this.start + 1, this.position - 1);
    if (text.includes('\\')) return bytesToText(this.readStringBytes());
    this.next();
    return text;
  }

  /** Reads items that are separated by commas, up to and including `close`. */
  readList<T>(close: Char, readItem: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(readItem());
    while (this.accept(Char.comma));
    this.expect(close);
    return items;
  }

  inParentheses<T>(read: () => T): T {
    this.expect(Char.openParen);
    const result = read();
    this.expect(Char.closeParen);
    return result;
  }
}
