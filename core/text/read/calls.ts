/** Reads `call`, `invoke` and `callbr`. */
import { AnyInstruction, CallSite } from '../../ir/any-instruction.ts';
import { AttributeList, AttributeSet } from '../../ir/attributes.ts';
import { INLINE_ASM_MARKERS, InlineAsm, poison, undef, zero } from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { intrinsicName, intrinsicNamed } from '../../ir/intrinsics.ts';
import type { OpcodeInfo } from '../../ir/opcodes.ts';
import { functionType, type FunctionType, type PointerType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Char } from '../characters.ts';
import { readAttributes, readCallingConv, readFunctionAttributes } from './attributes.ts';
import { failOnType, knownGlobal, readExpression, readFlags } from './constants.ts';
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
const NO_SETS: readonly AttributeSet[] = [];
const NO_BUNDLES: CallSite['bundles'] = [];

function readCallee(p: Parser, locals: Locals): Value | LateCallee {
  const { token, start, word, keyword } = p;
  if (token === Token.global || token === Token.globalId) {
    const global = knownGlobal(p);
    if (!global && !(token === Token.global && word.text.startsWith('llvm.')))
      p.fail(`@${token === Token.global ? word.text : p.number} is never defined`);
    p.next();
    return global ?? ((_, signature) => declareOnUse(p, word.text, signature));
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

function fits({ params, variadic }: FunctionType, args: readonly Value[]): boolean {
  if (variadic ? args.length < params.length : args.length !== params.length) return false;
  for (let index = 0; index < params.length; index++) if (args[index].type !== params[index]) return false;
  return true;
}

function signatureOf(written: Type, callee: Value | LateCallee, args: readonly Value[]): FunctionType {
  if (written.kind === 'function') return written;
  if (callee instanceof Func) {
    const own = callee.valueType;
    if (own.result === written && !own.variadic && fits(own, args)) return own;
  }
  return functionType(
    written,
    args.map((arg) => arg.type),
  );
}

export function readCall(p: Parser, locals: Locals, info: OpcodeInfo, tail: number): AnyInstruction {
  const flags = readFlags(p, info) | tail;
  const callingConv = readCallingConv(p);
  const resultAttributes = readAttributes(p);
  const space = readAddressSpace(p, -1);
  const written = readType(p);
  const { start } = p;
  let callee = readCallee(p, locals);

  const operands: Value[] = [];
  let paramAttributes: AttributeSet[] | undefined;
  p.expect(Char.openParen);
  if (!p.at(Char.closeParen)) {
    do {
      if (p.acceptKeyword('...')) break;
      const type = readType(p);
      const attributes = readAttributes(p);
      if (attributes !== AttributeSet.EMPTY) {
        paramAttributes ??= [];
        while (paramAttributes.length < operands.length) paramAttributes.push(AttributeSet.EMPTY);
        paramAttributes.push(attributes);
      }
      operands.push(locals.readValue(type));
    } while (p.accept(Char.comma));
  }
  p.expect(Char.closeParen);

  const signature = signatureOf(written, callee, operands);
  if (signature === written && !fits(signature, operands)) p.fail(`the arguments do not fit ${signature}`, start);
  if (!(callee instanceof Func) || callee.valueType !== signature) {
    const pointer = p.module.pointerTo(signature, space < 0 ? p.module.dataLayout.programAddressSpace : space);
    if (typeof callee === 'function') callee = callee(pointer, signature);
    if (callee.type !== pointer) failOnType(p, start, callee.type, pointer);
  }

  const ownAttributes = readFunctionAttributes(p);
  const bundles = p.token === Char.openBracket ? readBundles(p, locals, operands) : NO_BUNDLES;
  const targets = info.terminator ? readTargets(p, locals, info, operands) : 0;
  operands.push(callee);
  const call = new AnyInstruction(info, signature.result, operands);
  call.flagBits = flags;
  call.auxType = signature;
  call.detail = new CallSite(
    callingConv,
    new AttributeList(ownAttributes, resultAttributes, paramAttributes ?? NO_SETS),
    bundles,
    targets,
  );
  return call;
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
