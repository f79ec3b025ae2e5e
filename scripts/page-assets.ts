/** A build step, also for vitest. `import text from './file?page-asset'` is that script or style sheet, bundled for a browser. */
import { dirname, join } from 'node:path';
import { build } from 'esbuild';

const PREFIX = '\0page-asset:';
const SUFFIX = '?page-asset';

export const pageAssets = {
  name: 'page-assets',
  enforce: 'pre' as const,
  // The id ends in .js, so that no other step takes the result for TypeScript or CSS.
  resolveId: {
    filter: { id: /\?page-asset$/ },
    handler: (id: string, importer = ''): string =>
      `${PREFIX}${join(dirname(importer), id.slice(0, -SUFFIX.length))}.js`,
  },
  load: {
    filter: { id: /^\0page-asset:/ },
    async handler(id: string): Promise<string> {
      const entryPoints = [id.slice(PREFIX.length, -'.js'.length)];
      const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, write: false });
      return `export default ${JSON.stringify(outputFiles[0].text)};`;
    },
  },
};
