/** Reads the top level of a `.ll` file. Function bodies are read when they are first touched. */
import { AttributeSet } from '../../ir/attributes.ts';
import { DataLayout } from '../../ir/data-layout.ts';
import { COMDAT_SELECTIONS } from '../../ir/globals.ts';
import { LIMITS, nestingOf } from '../../ir/limits.ts';
import type { Module } from '../../ir/module.ts';
import { remangleIntrinsics } from '../../ir/remangle.ts';
import { Source, UserError } from '../../ir/source.ts';
import type { StructType, Type } from '../../ir/types.ts';
import { Char } from '../characters.ts';
import { readAttributeGroup } from './attributes.ts';
import { Bodies, skipUseListOrder } from './bodies.ts';
import {
  assignAttributes,
  readComdatName,
  readFunction,
  readVariableOrAlias,
  startsUnnamedVariable,
} from './globals.ts';
import { Token } from './lexer.ts';
import { checkNodesDefined, readNode, readNodeDefinition } from './metadata.ts';
import { Parser, type PointerMode, Restart } from './parser.ts';
import { readTypeDefinition } from './types.ts';

export interface TextOptions {
  /** Read typed pointers as opaque ones. A file that has both kinds is always read so. */
  readonly opaquePointers?: boolean;
  /** Take a file that shows no pointer for one with typed pointers, and refuse a function named with a stale type. */
  readonly typedPointers?: boolean;
  /** Fill in omitted alignments even where the triple's data layout is unknown. */
  readonly fillAlignments?: boolean;
}

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Windows PowerShell redirects output as UTF-16. */
function asUtf8(source: Source): Source {
  const [first, second] = source.bytes;
  const encoding =
    first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
  return encoding ? new Source(source.name, new TextDecoder(encoding).decode(source.bytes)) : source;
}

export function readText(given: Source, options: TextOptions = {}): Module {
  if (given.bytes.length > LIMITS.inputBytes) throw new UserError(`${given.name} is larger than 2 GiB`);
  const source = asUtf8(given);
  let mode: PointerMode = options.opaquePointers ? 'convert' : options.typedPointers ? 'typed' : 'guess';
  for (;;) {
    try {
      return new ModuleReader(new Parser(source, mode)).read(options);
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
      mode = error.mode;
    }
  }
}

class ModuleReader {
  private readonly bodies: Bodies;
  private readonly structOffsets = new Map<StructType, number>();

  constructor(private readonly p: Parser) {
    this.bodies = new Bodies(p);
  }

  read({ fillAlignments = false, typedPointers = false }: TextOptions): Module {
    const { p, bodies } = this;
    const { module } = p;
    p.checksPointees = typedPointers;
    p.seek(BYTE_ORDER_MARK.every((byte, index) => p.bytes[index] === byte) ? BYTE_ORDER_MARK.length : 0);
    while (p.token !== Token.end) this.readEntity();
    p.isAtTopLevel = false;
    p.fillsAlignments =
      fillAlignments || module.dataLayoutText !== '' || module.triple === '' || DataLayout.knowsTriple(module.triple);
    this.checkTypes();
    checkNodesDefined(p);

    const mayTakeAddresses = bodies.mustLoadAll || p.sawBlockAddress;
    if (mayTakeAddresses) for (const fn of module.definitions) p.addressedBlocks.set(fn, new Map());
    assignAttributes(p);
    for (const finish of p.deferred.splice(0)) finish();
    module.loader = bodies;
    bodies.mustLoadAll = mayTakeAddresses;
    bodies.settle();
    for (const [fn, blocks] of p.addressedBlocks) {
      for (const { block, offset } of blocks.values())
        if (!block.parent) p.fail(`@${fn.name} has no such block`, offset);
    }
    if (p.pointers === 'convert' || (p.pointers === 'guess' && p.sawTypedPointer)) remangleIntrinsics(module);
    return module;
  }

  private checkTypes(): void {
    const { p } = this;
    for (const [type, offset] of p.undefinedTypes) p.fail(`the type ${type} is never defined`, offset);
    const known = new Map<Type, number>();
    for (const [struct, offset] of this.structOffsets) {
      if (nestingOf(struct, known) > LIMITS.nesting)
        p.fail(`${struct} holds itself, or is nested more than ${LIMITS.nesting} levels deep`, offset);
    }
  }

  private readEntity(): void {
    const { p } = this;
    const { start, token } = p;
    if (token === Token.metadataId) readNodeDefinition(p);
    else if (p.keyword === 'define' || p.keyword === 'declare') readFunction(p, this.bodies);
    else if (token === Token.global || token === Token.globalId) readVariableOrAlias(p);
    else if (token === Token.metadataName) this.readNamedMetadata();
    else if (token === Token.comdat) this.readComdat();
    else if (token === Char.caret) this.skipSummaryEntry();
    else if (token === Token.local || token === Token.localId) {
      const struct = readTypeDefinition(p);
      if (struct) this.structOffsets.set(struct, start);
    } else this.readDirective();
  }

  private readDirective(): void {
    const { p } = this;
    const { module } = p;
    const readAssigned = (): string => (p.expect(Char.equals), p.readString());
    if (startsUnnamedVariable(p)) readVariableOrAlias(p);
    else if (p.acceptKeyword('attributes')) this.readAttributeGroup();
    else if (p.acceptKeyword('source_filename')) module.sourceFileName = readAssigned();
    else if (p.keyword === 'uselistorder' || p.keyword === 'uselistorder_bb') skipUseListOrder(p);
    else if (p.acceptKeyword('target')) {
      if (p.expectOneOf(['triple', 'datalayout'], "'triple' or 'datalayout'") === 'triple')
        module.triple = readAssigned();
      else this.readDataLayout();
    } else if (p.acceptKeyword('module')) {
      p.expectKeyword('asm');
      module.inlineAsm.push(...p.readString().replace(/\n$/, '').split('\n'));
    } else if (p.acceptKeyword('deplibs')) {
      // LLVM has ignored this list since 3.3.
      p.expect(Char.equals);
      p.expect(Char.openBracket);
      p.readList(Char.closeBracket, () => p.readString());
    } else p.expected('a definition or a declaration');
  }

  private readDataLayout(): void {
    const { p } = this;
    p.expect(Char.equals);
    const { start } = p;
    p.module.dataLayoutText = p.readString();
    try {
      void p.module.dataLayout;
    } catch (error) {
      throw error instanceof UserError ? p.fail(error.reason, start) : error;
    }
  }

  private readAttributeGroup(): void {
    const { p } = this;
    const { number } = p;
    if (!p.accept(Token.attributeGroup)) p.expected("a group such as '#0'");
    p.expect(Char.equals);
    p.attributeGroups.set(number, (p.attributeGroups.get(number) ?? AttributeSet.EMPTY).with(...readAttributeGroup(p)));
  }

  private readNamedMetadata(): void {
    const { p } = this;
    const name = p.word.text;
    p.next();
    p.expect(Char.equals);
    p.expect(Char.bang);
    p.expect(Char.openBrace);
    const nodes = p.readList(Char.closeBrace, () => readNode(p));
    p.module.setNamedMetadata(name, (p.module.namedMetadata.get(name) ?? []).concat(nodes));
  }

  private readComdat(): void {
    const { p } = this;
    const comdat = p.module.comdat(readComdatName(p));
    p.expect(Char.equals);
    p.expectKeyword('comdat');
    comdat.selection = p.expectOneOf(COMDAT_SELECTIONS, 'a kind of comdat');
  }

  /** A ThinLTO summary is derived from the module and is stale after any pass, so `opt` drops it too. */
  private skipSummaryEntry(): void {
    const { p } = this;
    p.next();
    p.readCount();
    p.expect(Char.equals);
    if (!p.accept(Token.label)) p.expected('a summary entry');
    let depth = 0;
    do {
      if (p.token === Token.end) p.expected("')'");
      depth += Number(p.token === Char.openParen) - Number(p.token === Char.closeParen);
      p.next();
    } while (depth > 0);
  }
}
