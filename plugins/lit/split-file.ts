/** `passmill split-file FILE FOLDER`: lets one test file hold several inputs. */
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname, isAbsolute, normalize, resolve } from 'node:path';
import { option, options, type Source, UserError } from 'passmill';
import { fileError, type Host, readInput, writeOutput } from 'passmill/host';
import { LIT_COMMANDS } from './catalog.ts';
import { parseFlags } from './flags.ts';

const SplitOptions = options({
  leadingLines: option.switch('leading-lines', 'Start each part with empty lines, so that its line numbers stay'),
  noLeadingLines: option.switch('no-leading-lines', 'Undo --leading-lines'),
});

const USAGE = { name: 'passmill split-file', description: LIT_COMMANDS['split-file'], operands: 'FILE FOLDER' };
const MARKER = /^(?:\xef\xbb\xbf)?(?:\/\/|.)--- (.*?)\r?\n?$/s;

/** Each part's lines by its name. The bytes pass through as they are. */
function splitParts(source: Source, keepsLineNumbers: boolean): Map<string, string[]> {
  const parts = new Map<string, string[]>();
  let part: string[] = [];
  let offset = 0;
  for (const [index, line] of Buffer.from(source.bytes)
    .toString('latin1')
    .split(/(?<=\n)/)
    .entries()) {
    const marked = MARKER.exec(line)?.[1];
    if (marked === undefined) {
      part.push(line.endsWith('\n') ? line : `${line}\n`);
    } else {
      const name = Buffer.from(marked, 'latin1').toString();
      const fault = nameFault(name) ?? (parts.has(name) ? `the part '${name}' occurs more than once` : undefined);
      if (fault) throw new UserError(fault, source.locate(offset));
      parts.set(name, (part = keepsLineNumbers ? ['\n'.repeat(index + 1)] : []));
    }
    offset += line.length;
  }
  if (parts.size === 0) throw new UserError(`${source.name} has no line such as ';--- name' to start a part`);
  return parts;
}

function nameFault(name: string): string | undefined {
  if (name === '' || name !== name.trim()) return 'a part needs a name, with no space around it';
  return isAbsolute(name) || /^\.\.([/\\]|$)/.test(normalize(name))
    ? `the part '${name}' would lie outside the folder`
    : undefined;
}

export async function run(args: readonly string[], host: Host): Promise<number> {
  const { flags, operands } = await parseFlags(SplitOptions, USAGE, args, host);
  if (operands.length !== 2) throw new UserError('split-file takes a file and a folder');
  const parts = splitParts(readInput(host, operands[0]), flags.leadingLines && !flags.noLeadingLines);
  const folder = resolve(host.cwd, operands[1]);
  for (const [name, lines] of parts) {
    const path = resolve(folder, name);
    try {
      // Tests reuse %t, first as a file and then as this folder.
      if (folder.endsWith('.tmp') && statSync(folder, { throwIfNoEntry: false })?.isFile()) rmSync(folder);
      mkdirSync(dirname(path), { recursive: true });
    } catch (error) {
      throw fileError(`make the folder ${dirname(path)}`, error);
    }
    await writeOutput(host, path, [Buffer.from(lines.join(''), 'latin1')]);
  }
  return 0;
}
