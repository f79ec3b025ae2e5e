/**
 * darktable's kernels give valid SPIR-V, which reads back as valid IR and which Intel's compiler builds.
 *
 * By default a third of the files are taken, and one is built. PASSMILL_DARKTABLE=all takes and builds them all.
 */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { llvmVerifier } from '../llvm-verifier.ts';
import { PEERS } from '../peers.ts';
import { readByPassmill, readByTranslator, scratchFolder, toSpirv } from './round-trip.ts';

const takesAll = process.env.PASSMILL_DARKTABLE === 'all';
const LEVELS = ['raw', 'O0', 'O2'];
const folder = scratchFolder();
const verify = llvmVerifier(22);

const builds = (...args: string[]): boolean => {
  const { status, error } = spawnSync('ocloc', ['compile', '-q', '-device', 'tgllp', ...args], { cwd: folder });
  if (error) throw error;
  return status === 0;
};

it.each(LEVELS)('translates the IR at %s', { timeout: 3_600_000 }, async (level) => {
  const names = readdirSync(join(PEERS, 'darktable-ir', level));
  expect(names).toHaveLength(36);
  const faults: string[] = [];
  for (const name of names.filter((_, index) => takesAll || index % LEVELS.length === LEVELS.indexOf(level))) {
    const ir = readFileSync(join(PEERS, 'darktable-ir', level, name));
    const spirv = await toSpirv(ir);
    const fault = verify(Buffer.from(await readByPassmill(spirv)));
    if (fault) faults.push(`${name}: ${fault}`);
    readByTranslator(spirv, folder);
    if (!takesAll && !name.startsWith('sharpen')) continue;
    // The driver takes SPIR-V up to 1.2. Of what is newer it lacks the signedness of texels.
    writeFileSync(join(folder, 'kernel.spv'), await toSpirv(ir, { 'spirv-max-version': '1.2' }));
    const sources = join(PEERS, 'darktable');
    const buildsSource = () => builds('-file', join(sources, name.replace(/ll$/, 'cl')), '-options', `-I ${sources}`);
    if (!builds('-spirv_input', '-file', 'kernel.spv') && buildsSource())
      faults.push(`${name}: ocloc builds only the source`);
  }
  expect(faults).toEqual([]);
});
