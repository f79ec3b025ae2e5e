/** Reads constants. */
import { Block } from '../../ir/block.ts';
import { isValidCast } from '../../ir/casts.ts';
import {
  aggregate,
  BlockAddress,
  bool,
  byteArray,
  type Constant,
  constantExpr,
  type ExpressionDetails,
  floatFromBits,
  int,
  poison,
  splat,
  undef,
  zero,
} from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import {
  type CastOpcode,
  FLOAT_PREDICATES,
  Flag,
  flagsSince,
  Form,
  INT_PREDICATES,
  type OpcodeInfo,
  type Predicate,
} from '../../ir/opcodes.ts';
import { expressionType } from '../../ir/result-types.ts';
import { I8, memberCount, memberType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { typeOf } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { parseFloatLiteral } from '../float-text.ts';
import { Token } from './lexer.ts';
import type { Parser } from './parser.ts';
import { readType, readValueType } from './types.ts';

const onlyPointeesDiffer = (found: Type, wanted: Type): boolean =>
  found.kind === 'pointer' && wanted.kind === 'pointer' && found.addressSpace === wanted.addressSpace;

export function failOnType(p: Parser, offset: number, found: Type, wanted: Type): never {
  const advice = onlyPointeesDiffer(found, wanted) ? '; with -opaque-pointers they are one type' : '';
  return p.fail(`this has the type ${found}, but ${wanted} is expected${advice}`, offset);
}

/** LLVM 15 and later pass over a function's pointee type where it is named, so files are met in which that is stale. */
export const castOrFail = (p: Parser, offset: number, value: Value, wanted: Type): Constant =>
  !p.checksPointees && value instanceof Func && onlyPointeesDiffer(value.type, wanted)
    ? constantExpr('bitcast', wanted, [value])
    : failOnType(p, offset, value.type, wanted);

export const knownGlobal = (p: Parser): GlobalValue | undefined =>
  p.token === Token.global ? p.word.global : p.numberedGlobals.get(p.number);

function readGlobal(p: Parser, type: Type | undefined): Constant {
  if (p.token !== Token.global && p.token !== Token.globalId) p.expected('a global');
  const global = knownGlobal(p);
  if (!global && !p.isAtTopLevel) p.fail(`@${p.token === Token.global ? p.word.text : p.number} is never defined`);
  p.next();
  if (global) return global;
  p.metForwardName = true;
  return poison(type ?? p.module.pointerTo(I8));
}

export const readTypedConstant = (p: Parser): Constant => readConstant(p, readValueType(p));

export function readConstant(p: Parser, type: Type): Constant {
  if (p.token === Token.integer && type.kind === 'int') {
    const constant = int(type, p.number);
    p.next();
    return constant;
  }
  const { start } = p;
  const constant = readUnchecked(p, type);
  return typeOf(constant) === type ? constant : castOrFail(p, start, constant, type);
}

function readUnchecked(p: Parser, type: Type): Constant {
  switch (p.token) {
    case Token.literal:
      return readLiteral(p, type);
    case Token.global:
    case Token.globalId:
      return readGlobal(p, type);
    case Char.less:
      return remembered(p, type, Char.greater, readAggregate);
    case Char.openBrace:
    case Char.openBracket:
      return readAggregate(p, type);
    case Token.keyword:
      return readKeywordConstant(p, type);
    default:
      return p.expected(`a value of type ${type}`);
  }
}

/** Code repeats its vector constants, so they are remembered by their text. */
function remembered(p: Parser, type: Type, close: Char, read: (p: Parser, type: Type) => Constant): Constant {
  const span = p.isAtTopLevel ? undefined : p.spanUpTo(close);
  const known = span?.constantOf(type);
  if (known !== undefined) {
    p.skipSpan(span!);
    return known;
  }
  const end = p.start + (span?.length ?? 0);
  const constant = read(p, type);
  // The span holds the whole constant only if no part of it can close with the same character.
  if (span && type.kind === 'vector' && type.bits > 0 && p.hasJustPassed(end)) span.remember(constant);
  return constant;
}

function readLiteral(p: Parser, type: Type): Constant {
  const { word } = p;
  let constant = word.constantOf(type);
  if (constant === undefined) {
    if (type.kind === 'int') return word.remember(int(type, p.readBigInt()));
    const bits = type.kind === 'float' ? parseFloatLiteral(word.text, type.format) : undefined;
    if (type.kind !== 'float' || bits === undefined)
      return p.fail(`${word.text} is not an exact value of type ${type}`);
    constant = word.remember(floatFromBits(type, bits));
  }
  p.next();
  return constant;
}

function readKeywordConstant(p: Parser, type: Type): Constant {
  const { keyword, start } = p;
  let constant: Constant | undefined;
  if (keyword === 'poison') constant = poison(type);
  else if (keyword === 'undef') constant = undef(type);
  else if (keyword === 'zeroinitializer') constant = zero(type);
  else if (keyword === 'true' || keyword === 'false') constant = bool(keyword === 'true');
  else if (keyword === 'splat') return remembered(p, type, Char.closeParen, readSplat);
  else if (keyword === 'null' ? type.kind === 'pointer' : keyword === 'none' && type.kind === 'token')
    constant = zero(type);
  else if (p.acceptKeyword('c')) return byteArray(p.readStringBytes());
  else if (type.kind === 'int' && /^[us]0x/.test(keyword)) return int(type, p.readBigInt());
  else return readExpression(p, type) ?? p.expected(`a value of type ${type}`);
  if (type.kind === 'label' || type.kind === 'metadata') p.fail(`there are no constants of type ${type}`, start);
  p.next();
  return constant;
}

function readSplat(p: Parser, type: Type): Constant {
  const { start } = p;
  p.enter();
  p.next();
  const lane = p.inParentheses(() => readTypedConstant(p));
  p.leave();
  if (type.kind !== 'vector' || type.element !== lane.type)
    p.fail(`a splat of ${lane.type} is not of type ${type}`, start);
  p.module.dialect.require(20);
  return splat(type, lane);
}

function readAggregate(p: Parser, type: Type): Constant {
  const { start, token: open } = p;
  p.enter();
  p.next();
  const packed = open === Char.less && p.accept(Char.openBrace);
  const kind = packed || open === Char.openBrace ? 'struct' : open === Char.less ? 'vector' : 'array';
  if (
    type.kind !== kind ||
    (type.kind === 'struct' && (type.packed !== packed || type.opaque)) ||
    (type.kind === 'vector' && type.scalable)
  ) {
    p.fail(`this ${packed ? 'packed ' : ''}${kind} is not of type ${type}`, start);
  }
  let index = 0;
  const members = p.readList(
    kind === 'struct' ? Char.closeBrace : kind === 'vector' ? Char.greater : Char.closeBracket,
    () => {
      const at = p.start;
      const member = readTypedConstant(p);
      const wanted = memberType(type, index++);
      return wanted && member.type !== wanted ? failOnType(p, at, member.type, wanted) : member;
    },
  );
  if (packed) p.expect(Char.greater);
  p.leave();
  if (members.length !== memberCount(type))
    p.fail(`this has ${members.length} members, but ${type} has ${memberCount(type)}`, start);
  return members.length === 0 && kind === 'array' ? undef(type) : aggregate(type, members);
}

export function readFlags(p: Parser, info: OpcodeInfo): number {
  let flags = 0;
  for (; p.token === Token.keyword && (p.word.flag & info.flags) !== 0; p.next()) flags |= p.word.flag;
  if (flags === 0) return 0;
  p.module.dialect.require(flagsSince(info, flags));
  return flags & Flag.inbounds ? flags & ~Flag.nusw : flags;
}

export function readPredicate(p: Parser, info: OpcodeInfo): Predicate {
  return p.expectOneOf<Predicate>(
    info.domain === 'int' ? INT_PREDICATES : FLOAT_PREDICATES,
    `a predicate of ${info.name}`,
  );
}

/** Undefined if no constant expression starts here. `type` is what is expected, if that is known. */
export function readExpression(p: Parser, type: Type | undefined): Constant | undefined {
  const { keyword, start } = p;
  const info = p.token === Token.keyword ? p.word.opcode : undefined;
  if (keyword === 'blockaddress') return readBlockAddress(p, type);
  if (keyword === 'dso_local_equivalent' || keyword === 'no_cfi') {
    p.next();
    const global = readGlobal(p, type);
    return constantExpr(keyword, global.type, [global]);
  }
  if (keyword !== 'ptrauth' && (!info || info.terminator)) return undefined;
  p.enter();
  p.next();
  const expression = info ? readOperation(p, info, start) : readPointerAuth(p);
  p.leave();
  return expression;
}

function readPointerAuth(p: Parser): Constant {
  p.expect(Char.openParen);
  const operands = p.readList(Char.closeParen, () => readTypedConstant(p));
  if (operands.length < 2) p.fail('ptrauth needs a pointer and a key');
  p.module.dialect.require(19);
  return constantExpr('ptrauth', operands[0].type, operands);
}

function readOperation(p: Parser, info: OpcodeInfo, start: number): Constant {
  const details: { -readonly [K in keyof ExpressionDetails]: ExpressionDetails[K] } = { flags: readFlags(p, info) };
  if (info.form === Form.compare) details.predicate = readPredicate(p, info);
  if (info.form === Form.gep && p.acceptKeyword('inrange')) {
    details.inrange = p.inParentheses(() => [p.readBigInt(), (p.expect(Char.comma), p.readBigInt())] as const);
  }
  p.expect(Char.openParen);
  if (info.form === Form.cast) {
    const source = readTypedConstant(p);
    p.expectKeyword('to');
    const target = readType(p);
    p.expect(Char.closeParen);
    if (!isValidCast(info.name as CastOpcode, source.type, target))
      p.fail(`cannot ${info.name} ${source.type} to ${target}`, start);
    return constantExpr(info.name, target, [source]);
  }
  if (info.form === Form.gep) {
    details.sourceType = readType(p);
    p.expect(Char.comma);
  }
  const operands: Constant[] = [];
  p.readList(Char.closeParen, () => {
    if (info.form === Form.gep && p.acceptKeyword('inrange')) details.inrange = operands.length;
    if (info.form === Form.member && p.token === Token.integer)
      details.indices = [...(details.indices ?? []), p.readCount()];
    else operands.push(readTypedConstant(p));
  });
  const type = operands.length ? expressionType(info, operands, details) : undefined;
  if (!type) p.fail(`these operands do not fit a constant ${info.name}`, start);
  const isBase =
    info.form === Form.gep &&
    type === operands[0].type &&
    details.inrange === undefined &&
    operands.slice(1).every((index) => index.isZero);
  // With opaque pointers such an address is its base, and LLVM writes it so.
  return isBase && p.sawTypedPointer && p.pointers !== 'typed'
    ? operands[0]
    : constantExpr(info.name, type, operands, details);
}

function readBlockAddress(p: Parser, type: Type | undefined): Constant {
  p.next();
  p.expect(Char.openParen);
  const { start } = p;
  const fn = readGlobal(p, type);
  p.expect(Char.comma);
  if (p.token !== Token.local && p.token !== Token.localId) p.expected('a block');
  const [name, offset] = [p.token === Token.local ? p.word : p.number, p.start];
  p.next();
  p.expect(Char.closeParen);
  if (p.isAtTopLevel) {
    p.metForwardName = p.sawBlockAddress = true;
    return poison(type ?? fn.type);
  }
  if (!(fn instanceof Func) || !p.addressedBlocks.has(fn))
    p.fail('blockaddress needs a function that has a body', start);
  const blocks = p.addressedBlocks.get(fn)!;
  if (!blocks.has(name)) blocks.set(name, { block: new Block(), offset });
  const { block } = blocks.get(name)!;
  return (block.takenAddress ??= new BlockAddress(p.module.pointerTo(I8, fn.addressSpace), fn, block));
}
