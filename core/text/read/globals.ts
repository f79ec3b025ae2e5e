/** Reads global variables, aliases and function headers. */
import { AttributeList, type AttributeSet } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import { Func } from '../../ir/function.ts';
import { GlobalAlias, type GlobalValue, GlobalVariable, LINKAGES, SANITIZER_MARKERS } from '../../ir/globals.ts';
import { NO_ATTACHMENTS } from '../../ir/metadata.ts';
import { addressSpaceOf, functionType, type Type } from '../../ir/types.ts';
import { Char } from '../characters.ts';
import { readAlignment, readAttributes, readCallingConv, readFunctionAttributes } from './attributes.ts';
import type { Bodies } from './bodies.ts';
import { readConstant, readExpression, readTypedConstant } from './constants.ts';
import { Token } from './lexer.ts';
import { type LocalName, UNNAMED } from './locals.ts';
import { readAttachment } from './metadata.ts';
import type { Parser } from './parser.ts';
import { readAddressSpace, readType, readValueType } from './types.ts';
import type { Word } from './words.ts';

interface GlobalName {
  readonly name: Word | number;
  readonly offset: number;
}

const UNNAMED_ADDR = ['unnamed_addr', 'local_unnamed_addr'] as const;

function readGlobalName(p: Parser): GlobalName {
  if (p.token !== Token.global && p.token !== Token.globalId) p.expected("a name that starts with '@'");
  const name = { name: p.token === Token.global ? p.word : p.number, offset: p.start };
  p.next();
  return name;
}

const textOf = ({ name }: GlobalName): string => (typeof name === 'number' ? '' : name.text);

function define<G extends GlobalValue>(
  p: Parser,
  { name, offset }: GlobalName,
  global: G,
  properties: Record<string, unknown>,
): G {
  const key = typeof name !== 'number' && name.length === 0 ? p.numberedGlobals.size : name;
  if (typeof key === 'number' ? p.numberedGlobals.has(key) : key.global)
    p.fail(`@${typeof key === 'number' ? key : key.text} is already defined`, offset);
  if (typeof key === 'number') p.numberedGlobals.set(key, global);
  else key.global = global;
  global.sourceOffset = offset;
  return p.module.insert(Object.assign(global, properties));
}

/** What stands ahead of the kind of global. The keys are those of `GlobalValue`. */
function readLinkage(p: Parser): Record<string, unknown> {
  return {
    linkage: p.acceptOneOf(LINKAGES),
    dsoLocal: p.acceptOneOf(['dso_local', 'dso_preemptable']) === 'dso_local',
    visibility: p.acceptKeyword('default') ? undefined : p.acceptOneOf(['hidden', 'protected']),
    dllStorage: p.acceptOneOf(['dllimport', 'dllexport']),
  };
}

function readComdat(p: Parser, global: GlobalValue): void {
  const name = p.at(Char.openParen) ? p.inParentheses(() => readComdatName(p)) : global.name;
  global.comdat = p.module.comdat(name);
}

export function readComdatName(p: Parser): string {
  if (p.token !== Token.comdat) p.expected("a name that starts with '$'");
  const { text } = p.word;
  p.next();
  return text;
}

/** Returns false if nothing that all kinds of global may have starts here. */
function readPlacement(p: Parser, global: GlobalValue): boolean {
  if (p.acceptKeyword('section')) global.section = p.readString();
  else if (p.acceptKeyword('partition')) global.partition = p.readString();
  else if (p.acceptKeyword('align')) global.align = readAlignment(p);
  else if (p.acceptKeyword('comdat')) readComdat(p, global);
  else return false;
  return true;
}

const UNNAMED_STARTS = new Set<string>([
  ...LINKAGES,
  'global',
  'constant',
  'thread_local',
  'addrspace',
  ...UNNAMED_ADDR,
]);

/** Until LLVM 3.8 an unnamed variable needed no `@0 =`. */
export const startsUnnamedVariable = (p: Parser): boolean => UNNAMED_STARTS.has(p.keyword);

/** `@name = ...` */
export function readVariableOrAlias(p: Parser): void {
  const isBare = p.at(Token.keyword);
  const name = isBare ? { name: p.numberedGlobals.size, offset: p.start } : readGlobalName(p);
  if (!isBare) p.expect(Char.equals);
  const properties = readLinkage(p);
  if (p.acceptKeyword('thread_local')) {
    const models = ['localdynamic', 'initialexec', 'localexec'];
    properties.threadLocal = p.at(Char.openParen)
      ? p.inParentheses(() => p.expectOneOf(models, 'a thread-local model'))
      : 'generaldynamic';
  }
  properties.unnamedAddr = p.acceptOneOf(UNNAMED_ADDR);
  const keyword = p.acceptOneOf(['alias', 'ifunc']);
  const global = keyword ? readAlias(p, name, keyword, properties) : readVariable(p, name, properties);
  while (p.accept(Char.comma)) {
    if (readPlacement(p, global)) continue;
    const sanitizer = p.acceptOneOf(SANITIZER_MARKERS);
    if (sanitizer && global instanceof GlobalVariable) global.sanitizers = [...global.sanitizers, sanitizer];
    else if (global instanceof GlobalVariable && p.acceptKeyword('code_model')) global.codeModel = p.readString();
    else global.attachments = readAttachment(p, global.attachments);
  }
  if (global instanceof GlobalVariable)
    p.readWithForwardNames(
      () => readFunctionAttributes(p),
      (set) => (global.attributes = set),
    );
}

function readVariable(p: Parser, name: GlobalName, properties: Record<string, unknown>): GlobalVariable {
  const space = readAddressSpace(p);
  properties.externallyInitialized = p.acceptKeyword('externally_initialized');
  properties.isConstant = p.expectOneOf(['global', 'constant'], "'global' or 'constant'") === 'constant';
  const type = readValueType(p);
  const variable = define(p, name, new GlobalVariable(textOf(name), p.module.pointerTo(type, space), type), properties);
  if (properties.linkage !== 'external' && properties.linkage !== 'extern_weak') {
    p.readWithForwardNames(
      () => readConstant(p, type),
      (initializer) => (variable.initializer = initializer),
    );
  }
  return variable;
}

function readAlias(
  p: Parser,
  name: GlobalName,
  keyword: 'alias' | 'ifunc',
  properties: Record<string, unknown>,
): GlobalAlias {
  const readTarget = (): Constant => readExpression(p, undefined) ?? readTypedConstant(p);
  // LLVM 3.7 wrote the target alone, without the type ahead of it.
  let { start } = p;
  let valueType: Type | undefined = p.word.opcode && p.token === Token.keyword ? undefined : readType(p);
  if (valueType && p.accept(Char.comma)) start = p.start;
  else valueType = undefined;
  p.seek(start);
  const { type } = readTarget();
  if (type.kind !== 'pointer') p.fail(`the target of an ${keyword} must be a pointer`, start);
  valueType ??= type.pointee ?? p.fail(`an ${keyword} needs its type ahead of its target`, start);
  const alias = define(
    p,
    name,
    new GlobalAlias(textOf(name), p.module.pointerTo(valueType, addressSpaceOf(type)), valueType, keyword),
    properties,
  );
  p.seek(start);
  p.readWithForwardNames(readTarget, (target) => (alias.target = target));
  return alias;
}

interface Parameters {
  readonly types: Type[];
  readonly attributes: AttributeSet[];
  readonly names: LocalName[];
  variadic: boolean;
}

function readParameters(p: Parser): Parameters {
  const parameters: Parameters = { types: [], attributes: [], names: [], variadic: false };
  p.expect(Char.openParen);
  p.readList(Char.closeParen, () => {
    if (parameters.variadic) p.expected("')'");
    if ((parameters.variadic = p.acceptKeyword('...'))) return;
    parameters.types.push(readValueType(p));
    parameters.attributes.push(readAttributes(p));
    const name = p.token === Token.local ? p.word : p.token === Token.localId ? p.number : UNNAMED;
    parameters.names.push(name);
    if (name !== UNNAMED) p.next();
  });
  return parameters;
}

/** What follows `define` or `declare`. */
export function readFunction(p: Parser, bodies: Bodies): void {
  const isDefinition = p.keyword === 'define';
  const isUnknownIntrinsic = !isDefinition && p.followsComment('; Unknown intrinsic');
  p.next();
  let attachments = NO_ATTACHMENTS;
  while (!isDefinition && p.token === Token.metadataName) attachments = readAttachment(p, attachments);
  const properties = readLinkage(p);
  properties.isUnknownIntrinsic = isUnknownIntrinsic;
  properties.callingConv = readCallingConv(p);
  const resultAttributes = readAttributes(p);
  const result = readType(p);
  if (result.kind === 'function' || result.kind === 'label' || result.kind === 'metadata')
    p.fail(`a function cannot return ${result}`);
  const name = readGlobalName(p);
  const { types, attributes, names, variadic } = readParameters(p);
  properties.unnamedAddr = p.acceptOneOf(UNNAMED_ADDR);
  const type = functionType(result, types, variadic);
  const pointer = p.module.pointerTo(type, readAddressSpace(p, p.module.dataLayout.programAddressSpace));
  const fn = define(p, name, new Func(textOf(name), pointer, type), properties);
  names.forEach((argName, index) => typeof argName !== 'number' && (fn.args[index].label = argName.text));

  p.readWithForwardNames(
    () => readFunctionAttributes(p),
    (own) => {
      const align = own.get('align');
      if (align?.form === 'int') fn.align = align.value as number;
      fn.attributes = new AttributeList(
        align?.form === 'int' ? own.without('align') : own,
        resultAttributes,
        attributes,
      );
    },
  );
  while (readPlacement(p, fn));
  if (p.acceptKeyword('gc')) fn.gc = p.readString();
  for (const data of ['prefix', 'prologue', 'personality'] as const) {
    if (p.acceptKeyword(data))
      p.readWithForwardNames(
        () => readTypedConstant(p),
        (value) => (fn[data] = value),
      );
  }
  while (isDefinition && p.token === Token.metadataName) attachments = readAttachment(p, attachments);
  fn.attachments = attachments;
  if (isDefinition) bodies.skip(fn, names);
}
