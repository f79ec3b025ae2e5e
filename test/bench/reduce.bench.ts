/** Shrinking real kernels on which a faulty pass throws. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shell-quote';
import { PEERS } from '../peers/peers.ts';
import { compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

const PLUGIN = fileURLToPath(new URL('../plugins/inspect/Inputs/faulty.ts', import.meta.url));
const FAILING = ['--load-pass-plugin', PLUGIN, '-faulty-throw'];

function sizeOf(path: string) {
  const lines = readFileSync(path, 'utf8').match(/^[^;\n].*/gm)!;
  return `${lines.length} lines and ${lines.join('\n').length} bytes`;
}

export default function reduce() {
  const input = join(PEERS, 'darktable-ir', 'O2', 'extended.ll');
  const [ours, theirs, script] = ['ours.ll', 'theirs.ll', 'fails.sh'].map((name) => join(SCRATCH, name));
  const command = quote([...PASSMILL, ...FAILING, '-disable-output']);
  writeFileSync(script, `#!/bin/sh\n${command} "$1" 2>&1 | grep -q 'cannot divide that'\n`, { mode: 0o755 });
  startTable('Reducing');
  compare(
    `reduce --crash on extended.ll, ${readFileSync(input, 'utf8').split('\n').length - 1} lines`,
    'llvm-reduce-22, whose test runs the same pass',
    [...PASSMILL, 'reduce', '--crash', ...FAILING, input, '-o', ours],
    ['llvm-reduce-22', `--test=${script}`, input, '-o', theirs],
    1,
  );
  console.log(
    `\nWithout comments and empty lines, passmill leaves ${sizeOf(ours)}, and llvm-reduce ${sizeOf(theirs)}.`,
  );
}
