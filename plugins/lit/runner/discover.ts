import { readFileSync, statSync } from 'node:fs';
import { globSync } from 'tinyglobby';

const TEST_FILES = '**/*.{ll,cl,spt,spvasm,test}';

/** The given files, and the files with a RUN line in the given folders, sorted. Paths are absolute. */
export function discoverTests(paths: readonly string[]): string[] {
  const tests = paths.flatMap((path) => {
    if (!statSync(path).isDirectory()) return [path];
    const files = globSync(TEST_FILES, { cwd: path, absolute: true, ignore: ['**/node_modules/**', '**/Inputs/**'] });
    return files.filter((file) => readFileSync(file).includes('RUN:'));
  });
  return [...new Set(tests)].sort();
}
