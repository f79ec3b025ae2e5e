/** Skips function bodies while the top level is read, and reads each when it is first needed. */
import type { AnyInstruction } from '../../ir/any-instruction.ts';
import type { Func } from '../../ir/function.ts';
import type { GlobalValue } from '../../ir/globals.ts';
import type { BodyLoader } from '../../ir/module.ts';
import { Form, OPCODES, TAIL_KINDS } from '../../ir/opcodes.ts';
import { VOID } from '../../ir/types.ts';
import { ALPHANUMERIC, byteTable, Char, OLD_LABEL } from '../characters.ts';
import { ByteFinder } from './byte-finder.ts';
import { readCall } from './calls.ts';
import { readInstruction, readRecord } from './instructions.ts';
import { KnownLines } from './known-lines.ts';
import { IS_NAME_BYTE, Token } from './lexer.ts';
import { type LocalName, Locals, UNNAMED } from './locals.ts';
import { readAttachment, readNode } from './metadata.ts';
import type { Parser } from './parser.ts';
import type { Word } from './words.ts';

interface Body {
  /** The offset of the opening brace. */
  readonly start: number;
  readonly size: number;
  readonly argNames: readonly LocalName[];
}

const STOPS_SKIPPING = new ByteFinder('{}";/@*');
const STOPS_SKIPPING_OR_PTR = new ByteFinder('{}";/@*p');
const PRECEDES_NAME = byteTable(`${ALPHANUMERIC}-$._%@!`);

export class Bodies implements BodyLoader {
  /** The names after `@` in any body. */
  private readonly mentioned: Word[] = [];
  private readonly mentionsOfGlobal = new Map<GlobalValue | undefined, readonly Func[]>();
  /** Numbered globals and block addresses are too rare to keep track of: with them, every body is read at once. */
  mustLoadAll = false;

  private readonly lines: KnownLines;

  constructor(private readonly p: Parser) {
    this.lines = new KnownLines(p);
  }

  /** Finds the closing brace, and on the way notes the globals and the kinds of pointer that the body mentions. */
  skip(fn: Func, argNames: readonly LocalName[]): void {
    const { p } = this;
    if (p.token !== Char.openBrace) p.expected("'{'");
    const { start } = p;
    fn.isPending = true;
    const { bytes } = p;
    const { length } = bytes;
    const stops = p.sawOpaquePointer || p.pointers === 'convert' ? STOPS_SKIPPING : STOPS_SKIPPING_OR_PTR;
    let at = p.position;
    for (let depth = 1; depth > 0;) {
      at = stops.find(p.view, at, length);
      if (at >= length) p.fail(`the body of @${fn.name} is never closed: the file ends first`, start);
      const byte = bytes[at];
      if (byte === Char.at) at = this.noteMention(fn, at);
      else if (byte === Char.quote) at = p.endOfString(at);
      else if (byte === Char.semicolon || byte === Char.slash) at = this.skipComment(at);
      else {
        if (byte === Char.openBrace) depth++;
        else if (byte === Char.closeBrace) depth--;
        else if (byte === Char.star) p.noteTypedPointer();
        else if (this.isPtrKeyword(at)) p.noteOpaquePointer();
        at++;
      }
    }
    fn.bodySource = { start, size: at - start, argNames } satisfies Body;
    p.seek(at);
  }

  private skipComment(at: number): number {
    const { p } = this;
    if (p.bytes[at + 2] === Char.less && p.hasTextAt(at, OLD_LABEL)) p.module.dialect.omitsNumbers = true;
    return p.skipSpace(at);
  }

  private isPtrKeyword(at: number): boolean {
    const { bytes } = this.p;
    return (
      bytes[at + 1] === Char.t &&
      bytes[at + 2] === Char.r &&
      !IS_NAME_BYTE[bytes[at + 3]] &&
      bytes[at + 3] !== Char.colon &&
      !PRECEDES_NAME[bytes[at - 1]]
    );
  }

  private noteMention(fn: Func, at: number): number {
    const { p } = this;
    let before = at - 1;
    while (p.bytes[before] <= Char.space) before--;
    p.start = at;
    p.lexName(at + 1, Token.global, Token.globalId);
    // Only in a blockaddress does a global follow a parenthesis without a type.
    if (p.token === Token.globalId || p.bytes[before] === Char.openParen) this.mustLoadAll = true;
    else if (p.word.mentionedIn === undefined) {
      p.word.mentionedIn = [fn];
      this.mentioned.push(p.word);
    } else if (p.word.mentionedIn[p.word.mentionedIn.length - 1] !== fn) p.word.mentionedIn.push(fn);
    return p.position;
  }

  /** Call once the top level is read. Reads the bodies that name an undeclared global, to declare it or to fail. */
  settle(): void {
    for (const { global, mentionedIn } of this.mentioned) if (global) this.mentionsOfGlobal.set(global, mentionedIn!);
    const { module } = this.p;
    const declared = module.functions.length;
    for (const { global, mentionedIn } of this.mentioned) if (!global) for (const fn of mentionedIn!) fn.load();
    // LLVM adds the intrinsics that were not declared in the order of their names.
    for (const fn of module.functions.slice(declared).sort((a, b) => (a.name < b.name ? -1 : 1))) module.insert(fn);
    if (this.mustLoadAll) module.loadAll();
  }

  mentioning(global: GlobalValue): Iterable<Func> {
    return this.mentionsOfGlobal.get(global) ?? [];
  }

  load(fn: Func): void {
    const { p } = this;
    const { start, size, argNames } = fn.bodySource as Body;
    const locals = new Locals(p, fn, size);
    fn.beginRead();
    const { args } = fn;
    for (let index = 0; index < argNames.length; index++)
      locals.defineArgument(argNames[index], args[index], fn.sourceOffset);
    p.seek(start + 1);
    if (p.token === Char.closeBrace) p.fail('a function body needs at least one block');
    while (!p.at(Char.closeBrace)) {
      if (p.keyword === 'uselistorder') skipUseListOrder(p);
      else readBlock(p, locals, this.lines);
    }
    locals.finish();
  }
}

/** The order of uses is not part of the module, and LLVM's own tools drop it too. */
export function skipUseListOrder(p: Parser): void {
  let afterComma = false;
  for (; !(afterComma && p.token === Char.openBrace); p.next()) {
    if (p.token === Token.end) p.expected("'{'");
    afterComma = p.token === Char.comma;
  }
  p.next();
  p.readList(Char.closeBrace, () => p.readCount());
}

function readBlock(p: Parser, locals: Locals, lines: KnownLines): void {
  const label = p.token === Token.label ? p.word : p.token === Token.labelId ? p.number : UNNAMED;
  const block = locals.defineBlock(label, p.start);
  if (label !== UNNAMED) p.next();
  for (;;) {
    const { start, token } = p;
    const name = token === Token.localId ? p.number : token === Token.local ? p.word : UNNAMED;
    // Each debug record names other metadata.
    let instruction = token === Token.record ? undefined : lines.recall(name === UNNAMED ? start : p.position, locals);
    if (instruction === undefined) {
      instruction = readWithAttachments(p, locals, name !== UNNAMED);
      if (token !== Token.record) lines.offer(instruction, locals);
    }
    if (instruction.type !== VOID) instruction = locals.defineInstruction(name, instruction, start);
    else if (name !== UNNAMED) p.fail('an instruction that yields no value cannot have a name', start);
    instruction.sourceOffset = start;
    block.appendRead(instruction);
    if (instruction.info.terminator) return;
  }
}

function readWithAttachments(p: Parser, locals: Locals, isNamed: boolean): AnyInstruction {
  if (isNamed) {
    p.next();
    p.expect(Char.equals);
  }
  const instruction = readOpcodeAndOperands(p, locals);
  while (p.accept(Char.comma)) {
    if (p.token === Token.metadataName && p.keywordOf(p.word) === 'dbg') {
      p.next();
      instruction.location = readNode(p);
    } else instruction.attached = readAttachment(p, instruction.attached);
  }
  return instruction;
}

function readOpcodeAndOperands(p: Parser, locals: Locals): AnyInstruction {
  const { token, word } = p;
  if (token === Token.keyword && word.opcode !== undefined) {
    p.next();
    return readInstruction(p, locals, word.opcode);
  }
  if (token === Token.keyword && (word.flag & TAIL_KINDS) !== 0) {
    p.next();
    p.expectKeyword('call');
    return readCall(p, locals, OPCODES.call, word.flag);
  }
  const record = token === Token.record && p.keywordOf(word) !== '' ? word.opcode : undefined;
  if (record?.form !== Form.record) {
    if (token === Token.label || token === Token.labelId || token === Char.closeBrace)
      p.fail('the block that ends here has no terminator');
    p.expected('an instruction');
  }
  p.module.dialect.require(record.since);
  p.next();
  return readRecord(p, locals, record);
}
