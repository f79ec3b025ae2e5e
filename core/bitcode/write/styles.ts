/**
 * The abbreviations that the writer uses. They put every operand on a byte boundary, seven bits to a byte, which makes
 * writing a matter of storing bytes.
 */
import { BlockId, BodyCode, Code, ConstantCode, Encoding, Entry, MetadataCode } from '../codes.ts';
import type { BitWriter } from './bit-writer.ts';

/** Of the entries of a block. */
export const ENTRY_WIDTH = 8;

/** Every block has these two abbreviations: any code, a count and that many operands. */
export const enum ListEntry {
  short = Entry.firstAbbreviation,
  long,
}

/** The format stores a count in chunks of six bits. With one of them, or with seven, these end on a byte boundary. */
const CODE_WIDTHS = [10, 14];

/** A code and a count of operands that have an abbreviation of their own, which spares a record both. */
type Shape = readonly [code: number, operands: number, tail?: 'blob'];

const MOST_SHAPED = 31;
const NO_SHAPE = 0;

export class BlockStyle {
  /** By code and count. */
  private readonly entries = new Uint8Array(128 * (MOST_SHAPED + 1));

  constructor(
    readonly id: BlockId,
    private readonly shapes: readonly Shape[] = [],
  ) {
    shapes.forEach(([code, count], index) => (this.entries[code * 32 + count] = ListEntry.long + 1 + index));
  }

  entryFor(code: number, count: number): number {
    if (count > MOST_SHAPED) return ListEntry.long;
    const entry = this.entries[code * 32 + count];
    return entry === NO_SHAPE ? ListEntry.short : entry;
  }

  /** In the block itself, or in the one that gives abbreviations to others. */
  define(out: BitWriter): void {
    const byte: Field = [Encoding.vbr, 8];
    for (const width of CODE_WIDTHS) defineAbbreviation(out, [[Encoding.fixed, width], [Encoding.array], byte]);
    for (const [code, count, tail] of this.shapes) {
      const fields = Array<Field>(count).fill(byte);
      defineAbbreviation(out, [[Encoding.literal, code], ...fields, ...(tail ? [BLOB] : [])]);
    }
  }
}

type Field = readonly [Encoding, argument?: number];
export const BLOB: Field = [Encoding.blob];

export function defineAbbreviation(out: BitWriter, fields: readonly Field[]): void {
  out.entry(Entry.defineAbbreviation);
  out.vbr(fields.length, 5);
  for (const [encoding, argument] of fields) {
    if (encoding === Encoding.literal) out.fixed(1, 1);
    else out.fixed(encoding << 1, 4);
    if (argument !== undefined) out.vbr(argument, encoding === Encoding.literal ? 8 : 5);
  }
}

const shapes = (code: number, ...counts: number[]): Shape[] => counts.map((count) => [code, count]);

export const MODULE_STYLE = new BlockStyle(BlockId.module);

/** Their abbreviations are defined once, for all blocks of the kind. */
export const STYLES = {
  body: new BlockStyle(BlockId.function, [
    ...shapes(BodyCode.blockCount, 1),
    ...shapes(BodyCode.binary, 3, 4),
    ...shapes(BodyCode.unary, 2),
    ...shapes(BodyCode.cast, 3, 4),
    ...shapes(BodyCode.compare, 3, 4),
    ...shapes(BodyCode.select, 3, 4),
    ...shapes(BodyCode.br, 1, 3),
    ...shapes(BodyCode.ret, 0, 1),
    ...shapes(BodyCode.call, 5, 6, 7, 8, 9),
    ...shapes(BodyCode.phi, 5),
    ...shapes(BodyCode.gep, 4, 5),
    ...shapes(BodyCode.extractElement, 2),
    ...shapes(BodyCode.insertElement, 3),
    ...shapes(BodyCode.load, 4),
    ...shapes(BodyCode.store, 4),
    ...shapes(BodyCode.location, 5),
    ...shapes(BodyCode.sameLocation, 0),
  ]),
  constants: new BlockStyle(
    BlockId.constants,
    [ConstantCode.setType, ConstantCode.int, ConstantCode.float].flatMap((code) => shapes(code, 1)),
  ),
  metadata: new BlockStyle(BlockId.metadata, [[MetadataCode.strings, 2, 'blob']]),
  attachments: new BlockStyle(BlockId.attachments, shapes(MetadataCode.attachment, 3)),
  symbols: new BlockStyle(BlockId.symbols),
  types: new BlockStyle(BlockId.types),
  attributeGroups: new BlockStyle(BlockId.attributeGroups),
  attributeLists: new BlockStyle(BlockId.attributeLists),
  metadataKinds: new BlockStyle(BlockId.metadataKinds),
  bundleTags: new BlockStyle(BlockId.bundleTags),
  syncScopes: new BlockStyle(BlockId.syncScopes),
};

export function writeBlockInfo(out: BitWriter): void {
  out.enter(BlockId.blockInfo, 2);
  for (const style of Object.values(STYLES)) {
    out.record(Code.setBlockId, [style.id]);
    style.define(out);
  }
  out.leave();
}
