/** What stands around the contents of the module's block: the magic number, the abbreviations and the names. */
import { textToBytes } from '../../ir/strings.ts';
import { BlockId, Code, Encoding, Entry, MAGIC, ModuleCode } from '../codes.ts';
import { BitWriter } from './bit-writer.ts';
import { BLOB, defineAbbreviation, ENTRY_WIDTH, MODULE_STYLE, writeBlockInfo } from './styles.ts';

const FORMAT_VERSION = 2;
const EPOCH = 0;

/** The whole file. `contents` must add up to whole words. */
export function framed(producer: string, contents: readonly Uint8Array[], names: Uint8Array): Uint8Array[] {
  const out = new BitWriter();
  out.fixed(MAGIC, 32);
  out.enter(BlockId.identification, 2);
  out.record(Code.producer, textToBytes(producer));
  out.record(Code.epoch, [EPOCH]);
  out.leave();

  out.enter(BlockId.module, ENTRY_WIDTH);
  out.record(ModuleCode.version, [FORMAT_VERSION]);
  MODULE_STYLE.define(out);
  writeBlockInfo(out);
  const contentsAt = out.align();
  out.leave(contents.reduce((sum, { length }) => sum + length, 0));

  const padding = new Uint8Array(-names.length & 3);
  out.enter(BlockId.stringTable, 3);
  defineAbbreviation(out, [[Encoding.literal, Code.stringTable], BLOB]);
  out.entry(Entry.firstAbbreviation);
  out.vbr(names.length, 6);
  const namesAt = out.align();
  out.leave(names.length + padding.length);

  const { bytes } = out;
  const [start, between, end] = [
    bytes.subarray(0, contentsAt),
    bytes.subarray(contentsAt, namesAt),
    bytes.subarray(namesAt),
  ];
  return [start, ...contents, between, names, padding, end];
}
