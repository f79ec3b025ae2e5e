/** LLVM bitcode as a format. It is loaded only by runs that read or write it. */
import { ReadOptions } from '../ir/read-options.ts';
import type { Format } from '../pipeline/format.ts';
import { API_VERSION, definePlugin } from '../pipeline/plugin.ts';
import { isBitcode, readBitcode } from './read/module.ts';
import { BitcodeWriter } from './write/module.ts';

const BITCODE_FORMAT: Format = {
  name: 'bitcode',
  extensions: ['.bc'],
  matches: isBitcode,
  read: (source, session) => readBitcode(source, session.get(ReadOptions)),
  writer: (module) => new BitcodeWriter(module),
};

export default definePlugin({ name: 'bitcode', apiVersion: API_VERSION, formats: [BITCODE_FORMAT] });
