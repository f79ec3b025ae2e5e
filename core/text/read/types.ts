/** Reads types. */
import { LIMITS } from '../../ir/limits.ts';
import {
  arrayType,
  functionType,
  pointerType,
  setStructBody,
  structType,
  type StructType,
  targetType,
  type Type,
  vectorType,
  VOID,
} from '../../ir/types.ts';
import { Char } from '../characters.ts';
import { Token } from './lexer.ts';
import type { Parser } from './parser.ts';

export function readType(p: Parser): Type {
  const { keyword } = p;
  let type = p.token === Token.keyword ? p.word.type : undefined;
  if (type !== undefined) p.next();
  else if (p.token === Char.less) type = remembered(p, Char.greater, readAngled);
  else if (keyword === 'target' || (keyword === 'ptr' && p.hasTextAt(p.position, ' ad')))
    type = remembered(p, Char.closeParen, readCompound);
  else type = readCompound(p);
  return p.token === Char.star || p.token === Char.openParen || p.keyword === 'addrspace'
    ? readSuffixes(p, type, keyword === 'ptr')
    : type;
}

/** A type that a value can have. */
export function readValueType(p: Parser): Type {
  const { start } = p;
  const type = readType(p);
  if (type.kind === 'void' || type.kind === 'function') p.fail(`a value cannot have the type ${type}`, start);
  return type;
}

export function readAddressSpace(p: Parser, fallback = 0): number {
  if (!p.acceptKeyword('addrspace')) return fallback;
  p.expect(Char.openParen);
  const { start } = p;
  const space = p.token === Token.string ? namedAddressSpace(p) : p.readCount();
  if (space >= 2 ** 24) p.fail('an address space must fit in 24 bits', start);
  p.expect(Char.closeParen);
  return space;
}

function namedAddressSpace(p: Parser): number {
  const { start, module } = p;
  const name = p.readString();
  const { allocaAddressSpace: A, globalsAddressSpace: G, programAddressSpace: P } = module.dataLayout;
  const named = module.dataLayoutText.split('-').find((entry) => entry.includes(`(${name})`));
  return (
    new Map(Object.entries({ A, G, P })).get(name) ??
    Number(named?.match(/\d+(?=\()|(?=\()/)?.[0] ?? p.fail(`unknown address space "${name}"`, start))
  );
}

function readSuffixes(p: Parser, base: Type, isPtr: boolean): Type {
  let type = base;
  for (let levels = 0; ; levels++) {
    if (p.token !== Char.star && p.token !== Char.openParen && p.keyword !== 'addrspace') {
      p.leave(levels);
      return type;
    }
    p.enter();
    if (p.accept(Char.openParen)) {
      type = readFunctionType(p, type);
      continue;
    }
    if (type === VOID || type.kind === 'label' || type.kind === 'metadata')
      p.fail(`there are no pointers to ${type}; use i8* or ptr`);
    if (levels === 0 && isPtr) p.fail('there is no ptr*; use ptr');
    const space = readAddressSpace(p);
    p.expect(Char.star);
    p.noteTypedPointer();
    type = p.module.pointerTo(type, space);
  }
}

function readFunctionType(p: Parser, result: Type): Type {
  const params: Type[] = [];
  let variadic = false;
  p.readList(Char.closeParen, () => {
    if (variadic) p.expected("')'");
    variadic = p.acceptKeyword('...');
    if (!variadic) params.push(readValueType(p));
  });
  if (result.kind === 'function' || result.kind === 'label' || result.kind === 'metadata')
    p.fail(`a function cannot return ${result}`);
  return functionType(result, params, variadic);
}

/** Code repeats its types, so those that end at the first `close` are remembered by their text. */
function remembered(p: Parser, close: Char, read: (p: Parser) => Type): Type {
  const { start } = p;
  const span = p.spanUpTo(close);
  if (span?.type !== undefined) {
    p.skipSpan(span);
    return span.type;
  }
  const type = read(p);
  if (span && p.hasJustPassed(start + span.length)) span.type = type;
  return type;
}

/** A vector or a packed struct. */
function readAngled(p: Parser): Type {
  p.enter();
  p.next();
  const type = p.at(Char.openBrace) ? structType(readFields(p), true) : readVectorBody(p);
  p.expect(Char.greater);
  p.leave();
  return type;
}

function readVectorBody(p: Parser): Type {
  const scalable = p.acceptKeyword('vscale');
  if (scalable) p.expectKeyword('x');
  const { start } = p;
  const length = p.readCount();
  if (length < 1 || length > LIMITS.vectorLanes)
    p.fail(`a vector must have from 1 to ${LIMITS.vectorLanes} lanes`, start);
  p.expectKeyword('x');
  const element = readType(p);
  if (!['int', 'float', 'pointer', 'target'].includes(element.kind))
    p.fail(`there are no vectors of ${element}`, start);
  return vectorType(element, length, scalable);
}

function readMemberType(p: Parser): Type {
  const { start } = p;
  const type = readValueType(p);
  if (type.kind === 'label' || type.kind === 'metadata' || type.kind === 'token')
    p.fail(`an aggregate cannot hold a ${type}`, start);
  return type;
}

function readFields(p: Parser): Type[] {
  p.expect(Char.openBrace);
  return p.readList(Char.closeBrace, () => readMemberType(p));
}

function readCompound(p: Parser): Type {
  if (p.acceptKeyword('ptr')) {
    p.noteOpaquePointer();
    return pointerType(readAddressSpace(p));
  }
  if (p.token === Token.local || p.token === Token.localId) {
    const type = knownType(p) ?? forwardStruct(p);
    p.next();
    return type;
  }
  p.enter();
  let type: Type;
  if (p.token === Char.openBrace) type = structType(readFields(p));
  else if (p.accept(Char.openBracket)) type = readArrayBody(p);
  else if (p.acceptKeyword('target')) type = readTargetBody(p);
  else if (/^i\d+$/.test(p.keyword)) p.fail(`an integer must have from 1 to ${LIMITS.integerBits} bits`);
  else p.expected('a type');
  p.leave();
  return type;
}

function readArrayBody(p: Parser): Type {
  const { start } = p;
  const length = p.readBigInt();
  if (length !== BigInt.asUintN(64, length)) p.fail("an array's length must fit in 64 bits", start);
  p.expectKeyword('x');
  const element = readMemberType(p);
  p.expect(Char.closeBracket);
  return arrayType(element, length);
}

function readTargetBody(p: Parser): Type {
  p.expect(Char.openParen);
  const name = p.readString();
  const [typeParams, intParams]: [Type[], number[]] = [[], []];
  while (p.accept(Char.comma)) {
    if (intParams.length || p.token === Token.integer || p.token === Token.literal) intParams.push(p.readCount());
    else typeParams.push(readType(p));
  }
  p.expect(Char.closeParen);
  p.module.dialect.require(16);
  return targetType(name, typeParams, intParams);
}

const knownType = (p: Parser): Type | undefined =>
  p.token === Token.local ? p.word.namedType : p.numberedTypes.get(p.number);

function forwardStruct(p: Parser): StructType {
  const name = p.token === Token.local ? p.word.text : p.number;
  if (!p.isAtTopLevel) p.fail(`the type %${name} is never defined`);
  const struct = p.module.addStruct(name);
  if (p.token === Token.local) p.word.namedType = struct;
  else p.numberedTypes.set(p.number, struct);
  p.undefinedTypes.set(struct, p.start);
  return struct;
}

/** `%name = type ...`. Returns the struct, unless the name only stands for another kind of type. */
export function readTypeDefinition(p: Parser): StructType | undefined {
  const { start, token, word, number } = p;
  const isNew = knownType(p) === undefined;
  const struct = (knownType(p) ?? forwardStruct(p)) as StructType;
  if (!p.undefinedTypes.delete(struct)) p.fail('this type is already defined');
  p.next();
  p.expect(Char.equals);
  p.expectKeyword('type');
  if (p.acceptKeyword('opaque')) return struct;
  const body = readType(p);
  if (body.kind === 'struct' && body.name === undefined) {
    setStructBody(struct, body.fields, body.packed);
    return struct;
  }
  if (!isNew) p.fail('only a struct type may be used ahead of its definition', start);
  p.module.forgetStruct(struct);
  if (token === Token.local) word.namedType = body;
  else p.numberedTypes.set(number, body);
  return undefined;
}
