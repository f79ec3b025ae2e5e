/**
 * Follows docs/writing-a-pass.md as a reader would. A code block whose first line is a path in a comment is saved
 * there, and each `$` line of a console block is run and must print what the page shows.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { installPackage, project } from '../plugins/lit/project.ts';

const PAGE = readFileSync(fileURLToPath(new URL('../../docs/writing-a-pass.md', import.meta.url)), 'utf8');

test('the tutorial does what it says', () => {
  const { cwd, shell } = project();
  let folder = cwd;
  let commands = 0;
  for (const [, language, block] of PAGE.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    if (language !== 'console') {
      const path = /^(?:\/\/|;) (\S+\.\w+)\n/.exec(block)?.[1];
      expect(path, `this block names no file:\n${block}`).toBeDefined();
      writeFileSync(join(folder, path!), block);
      continue;
    }
    for (const [, command, shown] of block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      commands++;
      if (command.startsWith('cd ')) folder = join(folder, command.slice(3));
      else if (command.startsWith('npm install')) installPackage(folder);
      else {
        // The page leaves out lines as `...`.
        const lines = shown
          .split('\n')
          .map((line) => line.trim())
          .filter((line) => line !== '' && line !== '...');
        const checks = lines.map((line) => `CHECK{LITERAL}: ${line}`).join('\n');
        const { status, output } = shell(command, folder);
        if (checks) expect(output, command).toMatchChecks(checks);
        expect(status, `${command}\n${output}`).toBe(shown.includes('error:') ? 1 : 0);
      }
    }
  }
  expect(commands).toBe(PAGE.match(/^\$ /gm)?.length);
});
