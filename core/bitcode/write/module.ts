/**
 * Writes a module as bitcode. Wherever the format has several ways to say something it takes the oldest, so the output
 * is read by every LLVM from 14 on that has the module's constructs.
 */
import { Constant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { GlobalValue } from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import { textToBytes } from '../../ir/strings.ts';
import type { ModuleWriter } from '../../pipeline/format.ts';
import { ModuleCode } from '../codes.ts';
import { BodyWriter, type EncodedBody } from './bodies.ts';
import { enlist, isListed } from './constant-lists.ts';
import { ConstantWriter, partsOf } from './constants.ts';
import { framed } from './frame.ts';
import { GlobalWriter } from './globals.ts';
import type { Target } from './links.ts';
import { MetadataWriter } from './metadata.ts';
import { RecordWriter } from './record-writer.ts';
import { Tables } from './tables.ts';

export class BitcodeWriter implements ModuleWriter {
  private readonly tables = new Tables();
  private readonly bodies: BodyWriter;
  /** The globals, and the constants that are not just operands of instructions. */
  private readonly values: Constant[] = [];
  private readonly dataLayoutText: string;

  constructor(private readonly module: Module) {
    this.bodies = new BodyWriter(module, this.tables);
    this.dataLayoutText = module.dataLayoutText;
    for (const variable of module.variables) this.numberKinds(variable);
  }

  take(fn: Func): void {
    fn.load();
    this.numberKinds(fn);
    if (!fn.isDeclaration) this.bodies.encode(fn);
  }

  /** LLVM lists attachments by the numbers of their kinds, so kinds are numbered in the order of the text. */
  private numberKinds({ attachments }: GlobalValue): void {
    for (const { kind } of attachments) this.tables.metadataKinds.idOf(kind);
  }

  finish(): readonly Uint8Array[] {
    const { module, tables } = this;
    if (tables.types.isStale || module.dataLayoutText !== this.dataLayoutText)
      return new BitcodeWriter(module).finish();
    const bodies = module.definitions.map((fn) => this.bodies.current(fn));
    // The middle goes first, since it adds to the tables that stand ahead of it.
    const middle = new RecordWriter();
    const names = this.writeContents(middle, bodies);
    const front = new RecordWriter();
    tables.types.write(front);
    tables.attributes.write(front);
    const contents = [front.bytes(), middle.bytes(), ...this.piecesOf(bodies)];
    return framed(`passmill for LLVM ${module.dialect.version}`, contents, textToBytes(names.join('')));
  }

  /** Writes all that stands between the tables and the bodies, and fills the gaps in those. Returns the names. */
  private writeContents(out: RecordWriter, bodies: readonly EncodedBody[]): string[] {
    const { module, tables, values } = this;
    const globals = Array<GlobalValue>().concat(module.variables, module.functions, module.aliases);
    const annotated = [
      ...module.variables,
      ...module.functions.filter((fn) => fn.isDeclaration),
      ...module.aliases,
    ].filter(({ attachments }) => attachments.length);
    const metadata = new MetadataWriter(out, module, tables);
    for (const global of annotated) this.numberKinds(global);
    const targets = this.bodies.links.targetsIn(bodies);
    this.numberMetadata(metadata, annotated, targets);
    const plain = this.bodies.values.constants.toReversed();
    this.numberValues(globals, [...metadata.constants.items, ...targets.filter((each) => each instanceof Constant)]);
    plain.forEach((constant) => this.numberParts(constant));

    const valueId = (constant: Constant): number => this.valueId(constant);
    const globalWriter = new GlobalWriter(out, tables, valueId);
    if (module.triple) out.textRecord(ModuleCode.triple, module.triple);
    if (module.dataLayoutText) out.textRecord(ModuleCode.dataLayout, module.dataLayoutText);
    if (module.inlineAsm.length) out.textRecord(ModuleCode.asm, `${module.inlineAsm.join('\n')}\n`);
    if (module.sourceFileName !== undefined) out.textRecord(ModuleCode.sourceFileName, module.sourceFileName);
    globalWriter.write(module);
    new ConstantWriter(out, tables.types, module, (constant) => out.add(valueId(constant))).writeBlock(
      values.slice(globals.length).concat(plain),
    );
    tables.writeMetadataKinds(out);
    metadata.write(annotated, valueId);
    tables.writeTagsAndScopes(out);

    const idOf = (target: Target): number => {
      if (target === undefined) return values.length + plain.length;
      if (target instanceof Constant) return valueId(target);
      return typeof target === 'number' ? metadata.count + target : metadata.idOf(target);
    };
    this.bodies.links.fill(bodies, idOf);
    return globalWriter.names;
  }

  private numberMetadata(
    metadata: MetadataWriter,
    annotated: readonly GlobalValue[],
    targets: readonly Target[],
  ): void {
    for (const nodes of this.module.namedMetadata.values()) for (const node of nodes) metadata.number(node);
    for (const { attachments } of annotated) for (const { node } of attachments) metadata.number(node);
    for (const target of targets)
      if (target !== undefined && typeof target !== 'number' && !(target instanceof Constant)) metadata.number(target);
  }

  private numberValues(globals: readonly GlobalValue[], constants: readonly Constant[]): void {
    globals.forEach((global) => enlist(this.values, global));
    const number = (constant: Constant): void => this.numberConstant(constant);
    globals.forEach(({ operands }) => operands.forEach(number));
    constants.forEach(number);
  }

  private numberConstant(constant: Constant): void {
    if (constant instanceof GlobalValue || isListed(this.values, constant)) return;
    this.numberParts(constant);
    enlist(this.values, constant);
  }

  private numberParts(constant: Constant): void {
    const parts = partsOf(constant);
    for (let index = 0; index < parts.length; index++) this.numberConstant(parts[index]);
  }

  private valueId(constant: Constant): number {
    if (!isListed(this.values, constant)) throw new Error(`@${constant.name} is used, but it is not in the module`);
    return ~constant.slot;
  }

  /** Bodies that follow each other in the stream make one piece. */
  private piecesOf(bodies: readonly EncodedBody[]): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    for (let first = 0, last = 0; first < bodies.length; first = ++last) {
      while (bodies[last + 1]?.from === bodies[last].to) last++;
      pieces.push(this.bodies.out.bytes(bodies[first].from, bodies[last].to));
    }
    return pieces;
  }
}
