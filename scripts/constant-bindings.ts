/**
 * A build step. Rolldown's CommonJS chunks reach each other through getters on `exports`, which V8 neither inlines nor
 * loads quickly, and which are slow to define. This exports all names in one literal, and binds each import once, as a
 * constant. That is sound because no chunk exports a variable that changes, and no chunks import each other in a circle.
 */
import type { Plugin } from 'rolldown';

const GETTER =
  /Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$.]+);\s*\}\s*\}\);/g;
const ASSIGNMENT = /^exports\.([\w$]+) = ([\w$.]+);$/gm;
const CHUNK_IMPORT = /^const (require_[\w$]+) = require\("\.[^"]*"\);$/gm;

const alias = (name: string, chunk: string): string => `${name}$${chunk.slice('require_'.length)}`;

function exportAtOnce(code: string): string {
  const exported: string[] = [];
  const rest = code.replace(ASSIGNMENT, (_, name: string, value: string) => (exported.push(`${name}: ${value}`), ''));
  // Without a prototype the object is a hash table from the start, and gets no hidden class for each name.
  return `${rest}\nmodule.exports = { __proto__: null, ${exported.join(', ')} };`;
}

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
  renderChunk(code, { isEntry }) {
    const plain = code.replace(GETTER, 'exports.$1 = $2;').replace(/^var ([\w$]+) = class\b/gm, 'const $1 = class');
    // Node finds an entry's names for `import` by reading its assignments.
    return bindImports(isEntry ? plain : exportAtOnce(plain));
  },
};
