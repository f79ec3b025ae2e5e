/**
 * Random C programs print the same checksum under `lli` before and after optimization.
 *
 * PASSMILL_CSMITH_PROGRAMS sets how many run through -O2; one in 50 also runs through each pass alone.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { passInfo } from '../../core/pipeline/pass.ts';
import { expect, it } from 'vitest';
import { optimize } from '../../index.ts';
import generic from '../../passes/generic/index.ts';
import light from '../../passes/generic/light.ts';
import { runPeer } from './peers.ts';

const PROGRAMS = Number(process.env.PASSMILL_CSMITH_PROGRAMS ?? 5);
const CACHE = join(tmpdir(), 'passmill-csmith');
const timeout = PROGRAMS * 60_000;

function checksum(module: string | Uint8Array, seconds: number): string {
  const { stdout, stderr, error, signal } = spawnSync('lli-22', ['-O0'], { input: module, timeout: seconds * 1000 });
  if (error && !signal) throw error;
  return signal ? `ended by ${signal}` : `${stdout}${stderr}`;
}

/** The first programs that end in good time, since csmith's need not end at all. */
function* programs(count: number): Generator<{ seed: number; input: Buffer; expected: string }> {
  mkdirSync(CACHE, { recursive: true });
  for (let seed = 1, found = 0; found < count; seed++) {
    const [module, result] = [join(CACHE, `${seed}.ll`), join(CACHE, `${seed}.out`)];
    if (!existsSync(result)) {
      // csmith leaves a file in its working directory.
      const source = runPeer('env', ['-C', CACHE, 'csmith', '--seed', String(seed)]);
      const flags = '-w -O2 -Xclang -disable-llvm-passes -S -emit-llvm -I/usr/include/csmith -x c -'.split(' ');
      runPeer('clang-22', [...flags, '-o', module], source);
      writeFileSync(result, checksum(readFileSync(module), 3));
    }
    const expected = readFileSync(result, 'utf8');
    if (expected === 'ended by SIGTERM') continue;
    expect(expected).toMatch(/^checksum = /);
    found++;
    yield { seed, input: readFileSync(module), expected };
  }
}

async function miscompiles(count: number, pipelines: readonly string[]): Promise<string[]> {
  const faults: string[] = [];
  for (const { seed, input, expected } of programs(count)) {
    for (const passes of pipelines) {
      const actual = await optimize(input, { passes }).then(({ bytes }) => checksum(bytes, 60), String);
      if (actual !== expected) faults.push(`seed ${seed}, ${passes}: ${actual.slice(0, 200)}`);
    }
  }
  return faults;
}

it('-O2 keeps the checksum', { timeout }, async () => {
  expect(await miscompiles(PROGRAMS, ['O2'])).toEqual([]);
});

it('each pass keeps the checksum, alone and on SSA form', { timeout }, async () => {
  const names = [...light.passes!, ...generic.passes!].map((each) => passInfo(each).name);
  const pipelines = names.flatMap((name) => [name, `mem2reg,${name}`]);
  expect(await miscompiles(Math.ceil(PROGRAMS / 50), [...pipelines, 'O1'])).toEqual([]);
});
