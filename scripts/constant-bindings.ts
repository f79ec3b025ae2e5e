/**
 * A build step. Rolldown's CommonJS chunks reach each other through getters on `exports`, which V8 neither inlines nor
 * loads quickly. This binds each import once, as a constant. That is sound because no chunk exports a variable that
 * changes, and no chunks import each other in a circle.
 */
import type { Plugin } from 'rolldown';

const GETTER =
  /Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$.]+);\s*\}\s*\}\);/g;
const CHUNK_IMPORT = /^const (require_[\w$]+) = require\("\.[^"]*"\);$/gm;

const alias = (name: string, chunk: string): string => `${name}$${chunk.slice('require_'.length)}`;

function bindImports(code: string): string {
  const names = new Map(Array.from(code.matchAll(CHUNK_IMPORT), ([, chunk]) => [chunk, new Set<string>()]));
  return code
    .replace(/(?<![\w$])(require_[\w$]+)\.([\w$]+)/g, (access, chunk: string, name: string) =>
      names.get(chunk)?.add(name) ? alias(name, chunk) : access,
    )
    .replace(
      CHUNK_IMPORT,
      (line, chunk: string) =>
        `${line} const { ${[...names.get(chunk)!].map((name) => `${name}: ${alias(name, chunk)}`).join(', ')} } = ${chunk};`,
    );
}

export const constantBindings: Plugin = {
  name: 'constant-bindings',
  renderChunk: (code) =>
    bindImports(code.replace(GETTER, 'exports.$1 = $2;').replace(/^var ([\w$]+) = class\b/gm, 'const $1 = class')),
};
