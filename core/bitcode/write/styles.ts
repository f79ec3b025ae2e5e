/** The abbreviations that the writer uses. Each spares a record its code and its length. */
import { BlockId, BodyCode, Code, ConstantCode, MetadataCode } from '../codes.ts';
import { BlockStyle, type Shape } from './bit-writer.ts';

const shapes = (...rows: (readonly [number, number, Shape['tail']?])[]): Shape[] =>
  rows.map(([code, numbers, tail]) => ({ code, numbers, tail }));

export const MODULE_STYLE = new BlockStyle(BlockId.module);

export const BODY_STYLE = new BlockStyle(
  BlockId.function,
  shapes(
    [BodyCode.binary, 3],
    [BodyCode.binary, 4],
    [BodyCode.cast, 3],
    [BodyCode.compare, 3],
    [BodyCode.select, 3],
    [BodyCode.br, 1],
    [BodyCode.br, 3],
    [BodyCode.extractElement, 2],
    [BodyCode.load, 4],
    [BodyCode.store, 4],
    [BodyCode.location, 5],
    [BodyCode.sameLocation, 0],
  ),
);

export const CONSTANTS_STYLE = new BlockStyle(
  BlockId.constants,
  shapes([ConstantCode.setType, 1], [ConstantCode.int, 1], [ConstantCode.float, 1], [ConstantCode.string, 0, 'bytes']),
);

export const SYMBOLS_STYLE = new BlockStyle(
  BlockId.symbols,
  shapes([Code.valueName, 1, 'bytes'], [Code.blockName, 1, 'bytes']),
);
export const METADATA_STYLE = new BlockStyle(BlockId.metadata, shapes([MetadataCode.strings, 2, 'blob']));
export const ATTACHMENTS_STYLE = new BlockStyle(BlockId.attachments, shapes([MetadataCode.attachment, 3]));
export const STRING_TABLE_STYLE = new BlockStyle(BlockId.stringTable, shapes([Code.stringTable, 0, 'blob']));

/** Their abbreviations are defined once, for all blocks of the kind. */
export const SHARED_STYLES = [BODY_STYLE, CONSTANTS_STYLE, SYMBOLS_STYLE, METADATA_STYLE, ATTACHMENTS_STYLE];
