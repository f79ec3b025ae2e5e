/** A build step that fails if the bundler put code where it slows every start. */
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

const PASSES = join(import.meta.dirname, '../passes/');

export const checkChunks: Plugin = {
  name: 'check-chunks',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      // The launcher caches compiled code for chunks only, and every run loads the one named core.
      if (chunk.type !== 'chunk' || !(chunk.isEntry || chunk.name === 'core')) continue;
      const stray = chunk.moduleIds.find((id) => id.startsWith(PASSES));
      if (stray) this.error(`${stray} was bundled into ${chunk.fileName}`);
    }
  },
};
