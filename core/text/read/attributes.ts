/** Reads attributes and calling conventions. */
import {
  type Attribute,
  type AttributeForm,
  type AttributeSet,
  attributeText,
  type AttributeValue,
  type IntRange,
  stringAttribute,
} from '../../ir/attributes.ts';
import { callingConventionName } from '../../ir/calling-conventions.ts';
import { I64, type IntType } from '../../ir/types.ts';
import { Char } from '../characters.ts';
import type { AttributePath } from './attribute-path.ts';
import { Token } from './lexer.ts';
import type { Parser } from './parser.ts';
import { readType } from './types.ts';

/** A number stays one where only some versions of LLVM have a name for it. */
const numberedConvention = (number: number): string =>
  number === 12 || number === 21 || number > 100 ? `cc${number}` : callingConventionName(number);

export function readCallingConv(p: Parser): string {
  if (p.token !== Token.keyword || !p.word.isCallingConv) return '';
  const name = p.keyword;
  p.next();
  if (name === 'spir_func') return name;
  if (name === 'ccc') return '';
  if (name === 'riscv_vls_cc') return `${name}(${p.at(Char.openParen) ? p.inParentheses(() => p.readCount()) : 128})`;
  if (name === 'cc') return numberedConvention(p.readCount());
  return /^cc\d/.test(name) ? numberedConvention(Number(name.slice(2))) : name;
}

export function readAlignment(p: Parser): number {
  const { start } = p;
  const align = p.readCount();
  if (align < 1 || align > 2 ** 32 || (align & (align - 1)) !== 0)
    p.fail('an alignment must be a power of two, up to 2^32', start);
  return align;
}

const startsAttribute = (p: Parser): boolean =>
  p.token === Token.keyword ? p.word.attribute !== undefined : p.token === Token.string;

function readOnto(p: Parser, path: AttributePath): AttributePath {
  const { token, word, start } = p;
  if (token === Token.keyword && word.attribute!.form === 'flag') {
    const known = path.follow(word);
    if (known === undefined) return path.extend(word, readAttribute(p));
    p.next();
    return known;
  }
  if (p.keyword === 'align') {
    const attribute = readAttribute(p);
    return path.follow(-attribute.value!) ?? path.extend(-attribute.value!, attribute);
  }
  const span = token === Token.keyword ? p.spanUpTo(Char.closeParen) : undefined;
  const known = span && path.follow(span);
  if (known !== undefined) {
    p.skipSpan(span!);
    return known;
  }
  const attribute = readAttribute(p);
  const key = span && p.hasJustPassed(start + span.length) ? span : attributeText(attribute);
  return path.follow(key) ?? path.extend(key, attribute);
}

/** The attributes of a parameter or a result. */
export function readAttributes(p: Parser): AttributeSet {
  let path = p.noAttributes;
  while (startsAttribute(p)) path = readOnto(p, path);
  return path.set;
}

/** The attributes of a function or call, with its groups. */
export function readFunctionAttributes(p: Parser): AttributePath {
  let path = p.noAttributes;
  for (;;) {
    if (p.token === Token.attributeGroup) {
      path = path.follow(p.number) ?? path.extend(p.number, p.number);
      p.next();
    } else if (startsAttribute(p)) path = readOnto(p, path);
    else return path;
  }
}

/** The braces of `attributes #0 = { ... }`. */
export function readAttributeGroup(p: Parser): Attribute[] {
  p.expect(Char.openBrace);
  const attributes: Attribute[] = [];
  while (startsAttribute(p)) attributes.push(readAttribute(p));
  if (!p.accept(Char.closeBrace)) p.expected("an attribute or '}'");
  return attributes;
}

function readAttribute(p: Parser): Attribute {
  if (p.token === Token.string) return stringAttribute(p.readString(), p.accept(Char.equals) ? p.readString() : '');
  const name = p.keyword;
  const { form, since } = p.word.attribute!;
  p.module.dialect.require(since);
  p.next();
  if (form === 'flag' || ((form === 'type' || name === 'uwtable') && !p.at(Char.openParen))) return { name, form };
  if (name === 'align' && !p.at(Char.openParen)) p.accept(Char.equals);
  else if (name !== 'alignstack' || !p.accept(Char.equals))
    return { name, form, value: p.inParentheses(() => readValue(p, name, form)) };
  return { name, form, value: readAlignment(p) };
}

function readValue(p: Parser, name: string, form: AttributeForm): AttributeValue {
  switch (form) {
    case 'int':
      return name.startsWith('align') ? readAlignment(p) : p.readCount();
    case 'ints':
      return repeat(p, () => p.readCount());
    case 'type':
      return readType(p);
    case 'text':
      return p.readString();
    case 'range': {
      const { start } = p;
      const type = readType(p);
      return [readRange(p, type.kind === 'int' ? type : p.fail('a range needs an integer type', start))];
    }
    case 'ranges':
      return repeat(p, () => p.inParentheses(() => readRange(p, I64)));
    default:
      return readWords(p, name);
  }
}

function repeat<T>(p: Parser, read: () => T): T[] {
  const items = [read()];
  while (p.accept(Char.comma)) items.push(read());
  return items;
}

function readRange(p: Parser, type: IntType): IntRange {
  const lower = BigInt.asIntN(type.bits, p.readBigInt());
  p.expect(Char.comma);
  return { type, lower, upper: BigInt.asIntN(type.bits, p.readBigInt()) };
}

const WORDS: Readonly<Record<string, RegExp>> = {
  memory: /^(((argmem|inaccessiblemem|errnomem|target_mem[01]): )?(none|read|write|readwrite)(, |$))+$/,
  captures: /^((ret: )?(none|address|address_is_null|provenance|read_provenance)(, |$))+$/,
  nofpclass: /^(\d+|((all|[sq]?nan|[np]?(inf|norm|sub|zero))( |$))+)$/,
  uwtable: /^a?sync$/,
};

/** The inside of `memory(argmem: read)` and the like, spaced as LLVM spaces it. */
function readWords(p: Parser, name: string): string {
  const { start } = p;
  let text = '';
  for (; !p.at(Char.closeParen); p.next()) {
    if (p.token === Char.comma || p.token === Char.colon) text += String.fromCharCode(p.token);
    else if (p.token === Token.keyword || p.token === Token.label)
      text += ` ${p.word.text}${p.token === Token.label ? ':' : ''}`;
    else if (p.token === Token.integer) text += ` ${p.number}`;
    else p.expected("')'");
  }
  if (!WORDS[name].test(text.trim())) p.fail(`${name}(...) cannot hold '${text.trim()}'`, start);
  return text.trim();
}
