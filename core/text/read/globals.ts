/** Reads global variables, aliases and function headers. */
import { AttributeList, AttributeSet } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import { Func, FUNCTION_DATA } from '../../ir/function.ts';
import {
  GlobalAlias,
  GlobalProperties,
  type GlobalValue,
  GlobalVariable,
  LINKAGES,
  SANITIZER_MARKERS,
} from '../../ir/globals.ts';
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

const VISIBILITIES = ['hidden', 'protected'] as const;
const DLL_STORAGES = ['dllimport', 'dllexport'] as const;
const UNNAMED_ADDR = ['unnamed_addr', 'local_unnamed_addr'] as const;

function readGlobalName(p: Parser): GlobalName {
  if (p.token !== Token.global && p.token !== Token.globalId) p.expected("a name that starts with '@'");
  const name = { name: p.token === Token.global ? p.word : p.number, offset: p.start };
  p.next();
  return name;
}

const textOf = ({ name }: GlobalName): string => (typeof name === 'number' ? '' : name.text);

function define<G extends GlobalValue>(p: Parser, { name, offset }: GlobalName, global: G): G {
  const key = typeof name !== 'number' && name.length === 0 ? p.numberedGlobals.size : name;
  if (typeof key === 'number' ? p.numberedGlobals.has(key) : key.global)
    p.fail(`@${typeof key === 'number' ? key : key.text} is already defined`, offset);
  if (typeof key === 'number') p.numberedGlobals.set(key, global);
  else key.global = global;
  global.sourceOffset = offset;
  return p.module.insert(global);
}

/** What stands ahead of the kind of global. */
function readLinkage(p: Parser): GlobalProperties {
  const properties = new GlobalProperties();
  properties.linkage = p.acceptOneOf(LINKAGES) ?? 'external';
  if (!p.acceptKeyword('dso_preemptable')) properties.dsoLocal = p.acceptKeyword('dso_local');
  if (!p.acceptKeyword('default')) properties.visibility = p.acceptOneOf(VISIBILITIES) ?? '';
  properties.dllStorage = p.acceptOneOf(DLL_STORAGES) ?? '';
  return properties;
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
  const isDefinition = p.keyword !== 'external' && p.keyword !== 'extern_weak';
  const properties = readLinkage(p);
  if (p.acceptKeyword('thread_local')) {
    const models = ['localdynamic', 'initialexec', 'localexec'] as const;
    properties.threadLocal = p.at(Char.openParen)
      ? p.inParentheses(() => p.expectOneOf(models, 'a thread-local model'))
      : 'generaldynamic';
  }
  properties.unnamedAddr = p.acceptOneOf(UNNAMED_ADDR) ?? '';
  const keyword = p.acceptOneOf(['alias', 'ifunc']);
  const global = keyword ? readAlias(p, name, keyword, properties) : readVariable(p, name, properties, isDefinition);
  while (p.accept(Char.comma)) {
    if (readPlacement(p, global)) continue;
    const sanitizer = p.acceptOneOf(SANITIZER_MARKERS);
    if (sanitizer && global instanceof GlobalVariable) global.sanitizers = [...global.sanitizers, sanitizer];
    else if (global instanceof GlobalVariable && p.acceptKeyword('code_model')) global.codeModel = p.readString();
    else global.attachments = readAttachment(p, global.attachments);
  }
  if (global instanceof GlobalVariable) p.attributed.push({ global, path: readFunctionAttributes(p) });
}

function readVariable(
  p: Parser,
  name: GlobalName,
  properties: GlobalProperties,
  isDefinition: boolean,
): GlobalVariable {
  const space = readAddressSpace(p);
  properties.externallyInitialized = p.acceptKeyword('externally_initialized');
  properties.isConstant = p.expectOneOf(['global', 'constant'], "'global' or 'constant'") === 'constant';
  const type = readValueType(p);
  const variable = define(p, name, new GlobalVariable(textOf(name), p.module.pointerTo(type, space), type, properties));
  if (isDefinition) {
    p.readWithForwardNames(
      () => readConstant(p, type),
      (initializer) => (variable.initializer = initializer),
    );
  }
  return variable;
}

function readAlias(p: Parser, name: GlobalName, keyword: 'alias' | 'ifunc', properties: GlobalProperties): GlobalAlias {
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
    new GlobalAlias(textOf(name), p.module.pointerTo(valueType, addressSpaceOf(type)), valueType, keyword, properties),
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
  if (p.accept(Char.closeParen)) return parameters;
  do {
    if ((parameters.variadic = p.acceptKeyword('...'))) break;
    parameters.types.push(readValueType(p));
    parameters.attributes.push(readAttributes(p));
    const name = p.token === Token.local ? p.word : p.token === Token.localId ? p.number : UNNAMED;
    parameters.names.push(name);
    if (name !== UNNAMED) p.next();
  } while (p.accept(Char.comma));
  p.expect(Char.closeParen);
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
  properties.unnamedAddr = p.acceptOneOf(UNNAMED_ADDR) ?? '';
  const type = functionType(result, types, variadic);
  const pointer = p.module.pointerTo(type, readAddressSpace(p, p.module.programAddressSpace));
  // The copies are kept, since a list that has grown has room to spare.
  properties.attributes = new AttributeList(AttributeSet.EMPTY, resultAttributes, attributes.slice());
  const fn = define(p, name, new Func(textOf(name), pointer, type, properties));
  for (let index = 0; index < names.length; index++)
    if (typeof names[index] !== 'number') fn.args[index].label = (names[index] as Word).text;

  p.attributed.push({ global: fn, path: readFunctionAttributes(p) });
  if (p.token === Token.keyword) readFunctionExtras(p, fn);
  while (isDefinition && p.token === Token.metadataName) attachments = readAttachment(p, attachments);
  fn.attached = attachments;
  if (isDefinition) bodies.skip(fn, names.slice());
}

function readFunctionExtras(p: Parser, fn: Func): void {
  while (readPlacement(p, fn));
  if (p.acceptKeyword('gc')) fn.gc = p.readString();
  for (const data of FUNCTION_DATA) {
    if (p.acceptKeyword(data))
      p.readWithForwardNames(
        () => readTypedConstant(p),
        (value) => (fn[data] = value),
      );
  }
}

/** Call once all groups are read. A function's alignment may stand among its attributes. */
export function assignAttributes({ attributed }: Parser): void {
  for (let index = 0; index < attributed.length; index++) {
    const { global, path } = attributed[index];
    const { properties } = global;
    const align = global instanceof Func ? path.set.get('align') : undefined;
    if (align?.form === 'int') properties.align ||= align.value as number;
    properties.attributes = properties.attributes.withFn(align?.form === 'int' ? path.set.without('align') : path.set);
  }
  attributed.length = 0;
}
