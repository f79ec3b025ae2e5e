import type { Module } from '../ir/module.ts';
import { ReadOptions } from '../ir/read-options.ts';
import { Source } from '../ir/source.ts';
import type { Format } from '../pipeline/format.ts';
import { readText, type TextOptions } from './read/module.ts';
import { TextWriter } from './write/module.ts';

export const TEXT_FORMAT: Format = {
  name: 'llvm',
  extensions: ['.ll'],
  isText: true,
  read: (source, session) => readText(source, session.get(ReadOptions)),
  writer: (module) => new TextWriter(module),
};

/** Reads LLVM IR text, all of it at once. Throws a `UserError` with the line and column. It does not verify. */
export function parseModule(text: string | Uint8Array, options: TextOptions & { readonly name?: string } = {}): Module {
  const module = readText(new Source(options.name ?? '<string>', text), options);
  module.loadAll();
  return module;
}
