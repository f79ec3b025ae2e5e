/** The parsers under test. Each is given damaged inputs, and must end with a result or a `UserError`. */
import { readFileSync } from 'node:fs';
import { UserError } from 'passmill';
import { optimizeWith } from 'passmill/host';
import { fileCheck } from '../../plugins/lit/filecheck/index.ts';
import { createToolkit } from '../../toolkit.ts';
import { random } from '../peers/random.ts';
import { CASES } from '../plugins/lit/filecheck-cases.ts';
import { mutateBytes, mutateText, pick, type Random } from './mutate.ts';

interface Target {
  /** A damaged input. */
  make(next: Random): Buffer;
  /** Throws a `UserError`, or returns false, to refuse it. */
  run(input: Buffer): unknown;
}

const read = (path: string) => readFileSync(new URL(path, import.meta.url));
const damaged = (text: Uint8Array | string, next: Random, words?: string[]) =>
  Buffer.from(mutateText(Buffer.from(text).toString('latin1'), next, words), 'latin1');

const PIPELINES = [
  'module(function(sroa,loop(licm)),cgscc(inline<threshold=5>)),print<domtree>',
  'default<O2>,require<loops>, verify',
  'igc-image-sampler-resolution,bottom-up<level=O1;threshold=0x10>,function(simplifycfg, dce)',
];
const CHECK_WORDS =
  '{{ }} [[ ]] [[# [[X: [[X]] @LINE %x, %.8u, {9,99} {1,} (a|b)* [^ [: \\1 mul( CHECK: -NOT: -DAG: -COUNT-9: -LABEL:'.split(
    ' ',
  );

export async function fuzzTargets(): Promise<Record<string, Target>> {
  const { registry } = createToolkit();
  const convert = async (input: Uint8Array, format: string) => (await optimizeWith(registry, input, { format })).bytes;
  const texts = [
    '../core/text/Inputs/opaque.ll',
    '../core/text/Inputs/typed.ll',
    '../core/bitcode/Inputs/debug.ll',
    '../core/bitcode/Inputs/llvm-3.8.ll',
    'Inputs/kernel.ll',
  ].map(read);
  const bitcode = [
    read('../core/bitcode/Inputs/llvm-3.8.bc'),
    ...(await Promise.all(texts.map((text) => convert(text, 'bitcode')))),
  ];
  const [binary, ...spirvTexts] = await Promise.all(
    ['spirv', 'spirv-text', 'spirv-asm'].map((form) => convert(texts.at(-1)!, form)),
  );
  const checks = Object.values(CASES).flat();
  // Reading alone would leave the bodies unread.
  const run = (input: Buffer) => convert(input, 'llvm');
  return {
    text: { make: (next) => damaged(pick(texts, next), next), run },
    bitcode: { make: (next) => mutateBytes(pick(bitcode, next), next), run },
    spirv: { make: (next) => (next(2) ? mutateBytes(binary, next) : damaged(pick(spirvTexts, next), next)), run },
    pipelines: {
      make: (next) => damaged(pick(PIPELINES, next), next),
      run: (passes) => optimizeWith(registry, 'define void @f() { ret void }', { passes: passes.toString('latin1') }),
    },
    FileCheck: {
      make(next) {
        const [, lines, input] = pick(checks, next);
        return damaged(`${lines}\n=====\n${input}`, next, CHECK_WORDS);
      },
      run(both) {
        const [lines, input = lines] = both.toString('latin1').split('\n=====\n');
        return fileCheck(Buffer.from(lines, 'latin1'), Buffer.from(input, 'latin1')).status !== 2;
      },
    },
  };
}

/** No input here is large, so one that takes this much processor time would as good as hang a larger one. */
const MOST_MICROSECONDS = 3e6;

/** Gives how many inputs were accepted, and a seed for each different fault. */
export async function fuzz({ make, run }: Target, count: number, firstSeed = 0) {
  const faults = new Map<string, number>();
  let accepted = 0;
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const input = make(random(seed));
    const start = process.cpuUsage();
    try {
      if ((await run(input)) !== false) accepted++;
    } catch (error) {
      if (!(error instanceof UserError))
        faults.set(
          String((error as Error).stack)
            .split('\n', 3)
            .join(),
          seed,
        );
    }
    if (process.cpuUsage(start).user > MOST_MICROSECONDS) faults.set('too slow', seed);
  }
  return { accepted, faults };
}
