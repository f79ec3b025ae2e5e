/** Reading, verifying and printing text, from one small file to 500 MB. */
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PEERS, runPeer } from '../peers/peers.ts';
import { withDebugInfo } from './debug-info.ts';
import { type Argv, compare, PASSMILL, SCRATCH, startTable } from './harness.ts';

const OUT = join(SCRATCH, 'out.ll');
const LIBCLC = join(PEERS, 'libclc.ll');
const EXAMPLE = fileURLToPath(new URL('../../examples/blur.ll', import.meta.url));
const LIBRARY = fileURLToPath(new URL('../../dist/index.cjs', import.meta.url));

const ours = (input: string, ...flags: string[]): Argv => [...PASSMILL, '-S', ...flags, input, '-o', OUT];
const opt = (input: string, ...flags: string[]): Argv => ['opt-22', '-S', ...flags, input, '-o', OUT];
const sizeOf = (path: string) =>
  statSync(path).size < 1e6
    ? `${Math.round(statSync(path).size / 1e3)} KB`
    : `${Math.round(statSync(path).size / 1e6)} MB`;

const THROUGH_API = `
  const fs = require('node:fs'), [library, input, output] = process.argv.slice(1);
  require(library).optimize(fs.readFileSync(input), { passes: 'dce' }).then(({ bytes }) => fs.writeFileSync(output, bytes));`;

/** libclc's header and trailer around other functions than its own. */
function fromLibclc(name: string, functions: (all: string[]) => Iterable<string>): string {
  const text = readFileSync(LIBCLC, 'latin1');
  const [start, end] = [text.indexOf('\n; Function Attrs'), text.indexOf('\nattributes #0')];
  const path = join(SCRATCH, name);
  writeFileSync(path, text.slice(0, start) + text.slice(end));
  for (const part of functions(text.slice(start, end).split(/(?=\n; Function Attrs)/))) appendFileSync(path, part);
  return path;
}

/** Every `step`th function, with all that it calls. */
function sampleOfLibclc(step: number): string {
  const names = readFileSync(LIBCLC, 'latin1')
    .match(/(?<=^define .*? @)\w+/gm)!
    .filter((_, index) => index % step === 0);
  const path = join(SCRATCH, `every-${step}.ll`);
  runPeer('llvm-extract-22', [
    '-S',
    '--recursive',
    ...names.map((name) => `--func=${name}`),
    join(PEERS, 'libclc.bc'),
    '-o',
    path,
  ]);
  return path;
}

function* tenTimes(functions: string[]): Iterable<string> {
  yield functions.join('');
  const definitions = functions.filter((each) => each.includes('\ndefine ')).join('');
  for (let copy = 1; copy < 10; copy++) yield definitions.replace(/^(define .*? @[\w.]+)/gm, `$1.copy${copy}`);
}

export default function () {
  startTable('Text');
  const dce = 'opt-22 -S -passes=dce';
  compare('libclc.ll, dce', dce, ours(LIBCLC, '-passes=dce'), opt(LIBCLC, '-passes=dce'), 11);
  compare(
    'libclc.ll, igc-image-sampler-resolution',
    dce,
    ours(LIBCLC, '-igc-image-sampler-resolution'),
    opt(LIBCLC, '-passes=dce'),
    11,
  );
  compare(
    'libclc.ll, dce, through the API',
    dce,
    [process.execPath, '-e', THROUGH_API, LIBRARY, LIBCLC, OUT],
    opt(LIBCLC, '-passes=dce'),
    3,
  );

  const folder = join(PEERS, 'darktable-ir/O2');
  const files = readdirSync(folder).map((file) => join(folder, file));
  const together = [...PASSMILL, '-S', '-passes=dce', ...files, '--out-dir', join(SCRATCH, 'out')];
  compare(`darktable-ir/O2, ${files.length} files in one command`, `${dce} on each`, together, {
    commands: files.map((file) => opt(file, '-passes=dce')),
  });

  const debug = withDebugInfo('debug.ll');
  compare(`${sizeOf(debug)} with full debug info`, 'opt-22 -S', ours(debug), opt(debug));

  const nearest = (bytes: number) =>
    files.toSorted((a, b) => Math.abs(statSync(a).size - bytes) - Math.abs(statSync(b).size - bytes))[0];
  for (const file of [nearest(50e3), nearest(500e3), sampleOfLibclc(12)]) {
    compare(`one file of ${sizeOf(file)}, dce`, dce, ours(file, '-passes=dce'), opt(file, '-passes=dce'), 11);
  }

  const empty = join(SCRATCH, 'empty.cjs');
  writeFileSync(empty, '');
  for (const pass of ['dce', 'igc-image-sampler-resolution']) {
    compare(
      `examples/blur.ll, ${pass}`,
      'node on an empty script',
      ours(EXAMPLE, `-${pass}`).slice(0, -2),
      [process.execPath, empty],
      41,
    );
  }

  const huge = fromLibclc('huge.ll', tenTimes);
  compare(
    `libclc.ll ten times over (${sizeOf(huge)}), dce`,
    dce,
    ours(huge, '-passes=dce'),
    opt(huge, '-passes=dce'),
    1,
  );
}
