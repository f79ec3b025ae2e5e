/** Reads metadata. */
import { poison } from '../../ir/constants.ts';
import { DEBUG_SCHEMAS, type DebugFieldInfo, type DebugSchema } from '../../ir/debug-schema.ts';
import {
  addAttachment,
  type Attachment,
  type DebugField,
  MDNode,
  type Metadata,
  ValueMetadata,
} from '../../ir/metadata.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { readConstant } from './constants.ts';
import { Token } from './lexer.ts';
import type { Parser } from './parser.ts';
import { readValueType } from './types.ts';

/** Reads a value that may be local. Only metadata that is an operand in a body may hold one. */
interface LocalReader {
  readValue(type: Type): Value;
}

function numberedNode(p: Parser): MDNode {
  let node = p.numberedNodes[p.number];
  if (node === undefined) {
    if (!p.isAtTopLevel) p.fail(`!${p.number} is never defined`);
    node = new MDNode(undefined, NO_VALUES, false);
    // Filling the gap keeps the array dense, and so fast, unless the numbers are far apart.
    while (p.numberedNodes.length < p.number && p.number < p.bytes.length / 8) p.numberedNodes.push(undefined);
    p.numberedNodes[p.number] = node;
    // Until it is defined, a node's slot is the offset of its first use.
    node.slot = p.start;
    p.undefinedNodes++;
  }
  p.next();
  return node;
}

const NO_VALUES: DebugField[] = [];

/** Fails if a node was used but never defined. */
export function checkNodesDefined(p: Parser): void {
  if (p.undefinedNodes === 0) return;
  p.numberedNodes.forEach((node, number) => {
    if (node && node.slot >= 0) p.fail(`!${number} is never defined`, node.slot);
  });
}

/** `!0 = ...` */
export function readNodeDefinition(p: Parser): void {
  const { start } = p;
  const node = numberedNode(p);
  if (node.slot < 0) p.fail('this node is already defined', start);
  node.slot = -1;
  p.undefinedNodes--;
  p.expect(Char.equals);
  node.distinct = p.acceptKeyword('distinct');
  readNodeBody(p, node);
  if (node.schema === undefined && node.values.includes(node)) node.distinct = true;
}

export function readNode(p: Parser, locals?: LocalReader): MDNode {
  if (p.token === Token.metadataId) return numberedNode(p);
  const isExpression = p.token === Token.metadataName && p.keywordOf(p.word) === 'DIExpression';
  const span = isExpression && !p.isAtTopLevel ? p.spanUpTo(Char.closeParen) : undefined;
  if (span?.node !== undefined) {
    p.skipSpan(span);
    return span.node;
  }
  const { start } = p;
  const node = readNodeBody(p, new MDNode(undefined, NO_VALUES, false), locals);
  // Debug records repeat the same few expressions.
  if (span && p.hasJustPassed(start + span.length)) span.node = node;
  return node;
}

function readNodeBody(p: Parser, node: MDNode, locals?: LocalReader): MDNode {
  p.enter();
  if (p.token === Token.metadataName) {
    const schema =
      (node.schema =
      p.word.schema ??=
        DEBUG_SCHEMAS.get(p.word.text) ?? p.fail(`unknown kind of metadata '!${p.word.text}'`));
    p.next();
    p.expect(Char.openParen);
    if (!schema.isList) node.values = readFields(p, schema);
    else
      node.values = p.readList(Char.closeParen, () =>
        schema.kind === 'DIArgList' ? readMetadata(p, locals) : readScalar(p),
      );
  } else {
    if (!p.accept(Char.bang)) p.expected('metadata');
    node.values = readMembers(p);
  }
  p.leave();
  return node;
}

function readMembers(p: Parser): DebugField[] {
  p.expect(Char.openBrace);
  // The copy has no room to spare, unlike a list that has grown.
  return p.readList(Char.closeBrace, () => (p.acceptKeyword('null') ? null : readMetadata(p))).slice();
}

export function readMetadata(p: Parser, locals?: LocalReader): Metadata {
  if (p.token === Token.metadataId || p.token === Token.metadataName) return readNode(p, locals);
  if (p.token === Char.bang) {
    const { start } = p;
    p.next();
    if (p.at(Token.string)) return p.readString();
    if (p.at(Token.integer)) return numberedNode(p);
    p.position = start;
    p.next();
    return readNode(p);
  }
  const { start } = p;
  const type = readValueType(p);
  if (type.kind === 'metadata') p.fail("metadata needs no 'metadata' type here", start);
  if (locals) return new ValueMetadata(locals.readValue(type));
  const wrapper = new ValueMetadata(poison(type));
  p.readWithForwardNames(
    () => readConstant(p, type),
    (constant) => wrapper.track(constant),
  );
  return wrapper;
}

/** A number or an enumerator. */
function readScalar(p: Parser): number | bigint | string {
  if (p.token === Token.literal) {
    const value = p.readBigInt();
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }
  if (p.token !== Token.integer && p.token !== Token.keyword) p.expected('a number or an enumerator');
  const scalar = p.token === Token.integer ? p.number : p.keyword;
  p.next();
  return scalar;
}

function readFields(p: Parser, schema: DebugSchema): DebugField[] {
  const { fields } = schema;
  const values: DebugField[] = schema.blank.slice();
  if (p.accept(Char.closeParen)) return values;
  let index = 0;
  do {
    if (p.token !== Token.label) p.expected('a field name');
    const name = p.keywordOf(p.word);
    // Fields nearly always come in order.
    while (index < fields.length && fields[index].name !== name) index++;
    if (index === fields.length)
      index = schema.indexOf.get(name) ?? p.fail(`!${schema.kind} has no field '${p.word.text}'`);
    if (values[index] !== undefined) p.fail(`the field '${name}' is given twice`);
    p.next();
    const value = readField(p, fields[index]);
    if (value || fields[index].always) values[index] = value;
  } while (p.accept(Char.comma));
  p.expect(Char.closeParen);
  return values;
}

function readField(p: Parser, { type }: DebugFieldInfo): DebugField {
  if (type === 'string') return p.readString();
  if (type === 'boolean') return p.expectOneOf(BOOLEANS, 'true or false') === 'true';
  if (type === 'enum') {
    let value = readScalar(p);
    while (p.accept(Char.bar)) value = `${value} | ${readScalar(p)}`;
    return value === 'DIFlagZero' ? 0 : value;
  }
  if (type === 'number' && (p.token === Token.integer || p.token === Token.literal)) return readScalar(p);
  if (p.token === Char.openBrace) return new MDNode(undefined, readMembers(p), false);
  return p.acceptKeyword('null') ? null : readMetadata(p);
}

const BOOLEANS = ['true', 'false'];

/** `!kind !0`, added to the list. */
export function readAttachment(p: Parser, attachments: readonly Attachment[]): readonly Attachment[] {
  if (p.token !== Token.metadataName) p.expected('a metadata attachment');
  const kind = p.word.text;
  p.next();
  return addAttachment(attachments, kind, readNode(p));
}
