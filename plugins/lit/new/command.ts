/** `passmill new DIR` */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { options, UserError } from 'passmill';
import { fileError, type Host, isReservedFlag, VERSION } from 'passmill/host';
import { LIT_COMMANDS } from '../catalog.ts';
import { parseFlags } from '../flags.ts';
import { packageFiles } from './templates.ts';

const USAGE = { name: 'passmill new', description: LIT_COMMANDS.new, operands: 'DIR' };

const shellWord = (text: string): string => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** `My_Pass` and `myPass` both give `my-pass`. */
function passName(folder: string): string {
  const plain = folder.normalize('NFKD').replace(/\p{Mark}/gu, '');
  const name = (
    plain
      .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join('-');
  if (!/^[a-z]/.test(name))
    throw new UserError(`the folder names the pass, so '${folder}' must start with a letter from a to z`);
  return name;
}

export async function run(args: readonly string[], host: Host): Promise<number> {
  const { operands } = await parseFlags(options({}), USAGE, args, host);
  if (operands.length !== 1) throw new UserError('passmill new takes one folder, such as my-pass');
  const [given] = operands;
  const folder = resolve(host.cwd, given);
  const name = passName(basename(folder));
  const files = Object.entries(packageFiles(name, VERSION));
  const taken = files.find(([path]) => existsSync(join(folder, path)));
  if (taken) throw new UserError(`${join(given, taken[0])} exists already, so nothing was written`);
  await host.registry.search(name);
  if (host.registry.steps.has(name) || host.registry.options.has(name) || isReservedFlag(name)) {
    throw new UserError(
      `passmill already has -${name}. The folder names the pass, so choose another, such as my-${name}.`,
    );
  }
  for (const [path, content] of files) {
    try {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { flag: 'wx' });
    } catch (error) {
      throw fileError(`write ${join(given, path)}`, error);
    }
  }
  const [plugin, test] = ['src/index.ts', `test/${name}.ll`].map((path) => shellWord(join(given, path)));
  host.stdout.write(`Made the plugin ${name}. Run its pass and its .ll test now:

  passmill --load-pass-plugin ${plugin} -${name} ${test} -S
  passmill test ${test}

For types in your editor, and unit tests, install passmill there from its tarball or git URL:

  cd ${shellWord(given)} && npm install --save-dev path/to/passmill-${VERSION}.tgz && npm test
`);
  return 0;
}
