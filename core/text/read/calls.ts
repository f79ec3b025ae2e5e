/** Reads `call`, `invoke` and `callbr`. */
import { type AnyInstruction, CallSite, makeRead, operandList } from '../../ir/any-instruction.ts';
import { AttributeList, AttributeSet } from '../../ir/attributes.ts';
import { INLINE_ASM_MARKERS, InlineAsm, poison, undef, zero } from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { intrinsicName, intrinsicNamed, isLlvmIntrinsic } from '../../ir/intrinsics.ts';
import type { OpcodeInfo } from '../../ir/opcodes.ts';
import { functionType, type FunctionType, type PointerType, type Type } from '../../ir/types.ts';
import { typeOf, type Value } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { readAttributes, readCallingConv, readFunctionAttributes } from './attributes.ts';
import { castOrFail, knownGlobal, readExpression, readFlags } from './constants.ts';
import { Token } from './lexer.ts';
import type { Locals } from './locals.ts';
import type { Parser } from './parser.ts';
import { readAddressSpace, readType } from './types.ts';

/** The callee's type is known only once the arguments are read. */
type LateCallee = (pointer: PointerType, signature: FunctionType) => Value;

const UNTYPED_CONSTANTS = new Map([
  ['null', zero],
  ['zeroinitializer', zero],
  ['undef', undef],
  ['poison', poison],
]);

function readCallee(p: Parser, locals: Locals): Value | LateCallee {
  const global = p.token === Token.global || p.token === Token.globalId ? knownGlobal(p) : undefined;
  if (global === undefined) return readOtherCallee(p, locals);
  p.next();
  return global;
}

function readOtherCallee(p: Parser, locals: Locals): Value | LateCallee {
  const { token, start, word, keyword } = p;
  if (token === Token.global || token === Token.globalId) {
    if (token === Token.globalId || !isLlvmIntrinsic(word.text))
      p.fail(`@${token === Token.global ? word.text : p.number} is never defined`);
    p.next();
    return (_, signature) => declareOnUse(p, word.text, signature);
  }
  if (token === Token.local || token === Token.localId) {
    const name = token === Token.local ? word : p.number;
    p.next();
    return (pointer) => locals.resolve(name, pointer, start);
  }
  if (p.acceptKeyword('asm')) {
    const markers = INLINE_ASM_MARKERS.filter((marker) => p.acceptKeyword(marker));
    const text = p.readString();
    p.expect(Char.comma);
    const constraints = p.readString();
    return (pointer, signature) => new InlineAsm(pointer, signature, text, constraints, markers);
  }
  const untyped = UNTYPED_CONSTANTS.get(keyword);
  if (untyped) p.next();
  return untyped ?? readExpression(p, undefined) ?? p.expected('a function to call');
}

/** From LLVM 19 on, an intrinsic needs no declaration, and from 21 on its name needs no type suffixes. */
function declareOnUse(p: Parser, given: string, signature: FunctionType): Func {
  const info = intrinsicNamed(given);
  const isBare =
    info && given === `llvm.${info.name}` && info.overloaded.every((position) => position <= signature.params.length);
  const name = isBare ? intrinsicName(info.name, signature.result, signature.params) : given;
  const { module } = p;
  for (let suffix = 0; ; suffix++) {
    const candidate = suffix ? `${name}.${suffix}` : name;
    const known = module.getGlobal(candidate) ?? module.addFunction(candidate, signature);
    if (known instanceof Func && known.functionType === signature) return known;
  }
}

function fits({ params, variadic }: FunctionType, operands: readonly Value[], count: number): boolean {
  if (variadic ? count < params.length : count !== params.length) return false;
  for (let index = 0; index < params.length; index++) if (typeOf(operands[index]) !== params[index]) return false;
  return true;
}

export function readCall(p: Parser, locals: Locals, info: OpcodeInfo, tail: number): AnyInstruction {
  const flags = readFlags(p, info) | tail;
  const callingConv = readCallingConv(p);
  const resultAttributes = readAttributes(p);
  const space = readAddressSpace(p, -1);
  const written = readType(p);
  const { start, word } = p;
  const target = readCallee(p, locals);
  const direct = target instanceof Func ? target : undefined;
  const likely = word.site;

  const operands: Value[] = direct ? operandList(direct.valueType.params.length + 1, direct) : [];
  let count = 0;
  let sets = likely.attributes.params;
  p.expect(Char.openParen);
  if (!p.at(Char.closeParen)) {
    do {
      if (p.acceptKeyword('...')) break;
      const type = readType(p);
      const set = readAttributes(p);
      if (set !== (count < sets.length ? sets[count] : AttributeSet.EMPTY)) sets = withSet(sets, count, set, likely);
      operands[count++] = locals.readValue(type);
    } while (p.accept(Char.comma));
  }
  p.expect(Char.closeParen);
  if (sets.length > count) sets = sets.slice(0, count);

  let signature = direct?.valueType;
  let callee: Value = direct!;
  if (signature?.result !== written || signature.variadic || !fits(signature, operands, count)) {
    operands.length = count;
    signature = signatureOf(p, written, operands, start);
    if (direct?.valueType !== signature) callee = calleeOfType(p, target, signature, space, start);
  }

  const ownAttributes = readFunctionAttributes(p).set;
  const { attributes: known } = likely;
  const isAlike = ownAttributes === known.fn && resultAttributes === known.result && sets === known.params;
  let site = likely;
  if (!isAlike || callingConv !== likely.callingConv)
    site = word.site = new CallSite(callingConv, new AttributeList(ownAttributes, resultAttributes, sets));
  if (p.token === Char.openBracket || info.terminator) {
    operands.length = count;
    const bundles = p.token === Char.openBracket ? readBundles(p, locals, operands) : [];
    site = new CallSite(
      callingConv,
      site.attributes,
      bundles,
      info.terminator ? readTargets(p, locals, info, operands) : 0,
    );
    count = operands.length;
  }
  operands[count] = callee;
  return makeRead(info, signature.result, operands, flags, site, signature);
}

/** The sets with one changed. They are copied if they are still those of the earlier call. */
function withSet(sets: readonly AttributeSet[], index: number, set: AttributeSet, earlier: CallSite): AttributeSet[] {
  const own = sets === earlier.attributes.params ? [...sets] : (sets as AttributeSet[]);
  while (own.length < index) own.push(AttributeSet.EMPTY);
  own[index] = set;
  return own;
}

/** A call gives either its callee's whole type, or just the result. */
function signatureOf(p: Parser, written: Type, args: readonly Value[], start: number): FunctionType {
  if (written.kind !== 'function')
    return functionType(
      written,
      args.map((arg) => arg.type),
    );
  return fits(written, args, args.length) ? written : p.fail(`the arguments do not fit ${written}`, start);
}

function calleeOfType(
  p: Parser,
  target: Value | LateCallee,
  signature: FunctionType,
  space: number,
  start: number,
): Value {
  const pointer = p.module.pointerTo(signature, space < 0 ? p.module.programAddressSpace : space);
  const callee = typeof target === 'function' ? target(pointer, signature) : target;
  return callee.type === pointer ? callee : castOrFail(p, start, callee, pointer);
}

function readBundles(p: Parser, locals: Locals, operands: Value[]): CallSite['bundles'] {
  p.next();
  return p.readList(Char.closeBracket, () => {
    const tag = p.readString();
    p.expect(Char.openParen);
    return { tag, size: p.readList(Char.closeParen, () => operands.push(locals.readTyped())).length };
  });
}

function readTargets(p: Parser, locals: Locals, info: OpcodeInfo, operands: Value[]): number {
  const before = operands.length;
  p.expectKeyword('to');
  operands.push(locals.readBlock());
  if (info.name === 'invoke') {
    p.expectKeyword('unwind');
    operands.push(locals.readBlock());
  } else {
    p.expect(Char.openBracket);
    p.readList(Char.closeBracket, () => operands.push(locals.readBlock()));
  }
  return operands.length - before;
}
