/**
 * Whatever is translated without an error passes spirv-val: the suites' files, and calls of builtins that were changed
 * at random. PASSMILL_SUITE_STEP=1 takes every file, and PASSMILL_BUILTIN_MUTANTS says how many calls to start from.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtinName, parseModule, UserError } from 'passmill';
import { expect, it } from 'vitest';
import { optimize } from '../../../index.ts';
import { PEERS } from '../peers.ts';
import { random } from '../random.ts';
import { spirvValidator } from '../spirv-validator.ts';
import { anyCall, type BuiltinCall, builtinCalls, changeAt, moduleOf, mutate } from './builtin-mutants.ts';

const SUITES = fileURLToPath(new URL('../../../../shared/suites/', import.meta.url));
const STEP = Number(process.env.PASSMILL_SUITE_STEP ?? 12);
const MUTANTS = Number(process.env.PASSMILL_BUILTIN_MUTANTS ?? 500);
const EXTENSIONS = ['-all', '+all,-SPV_KHR_untyped_pointers', '+all'];

/** What a specification allows and spirv-val 2026.2 does not know of. docs/spirv-opencl.md lists the same. */
const UNKNOWN_TO_VALIDATOR = [
  /^Image Operand Lod can only be used with ExplicitLod opcodes and OpImageFetch\s+(%\w+ = OpImageRead|OpImageWrite)/,
  /^Invalid OpSpecConstantOp opcode: 442[34]/,
  /^(Type\w+INTEL|ConstantPipeStorage) must appear in a block/,
  /decorated with (FunctionRoundingMode|CacheControl\w+)INTEL multiple times/,
  /^Internal error: Unhandled operand type/,
];

const validate = spirvValidator();
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ll'))
    .sort()
    .map((name) => join(folder, name));

/** `fault` is what must not happen: invalid output, a crash, or an error that blames passmill. */
async function translate(ir: string | Buffer, extensions: string): Promise<{ refusal?: string; fault?: string }> {
  try {
    const fault = validate((await optimize(ir, { format: 'spirv', flags: { 'spirv-ext': extensions } })).bytes);
    return fault && !UNKNOWN_TO_VALIDATOR.some((known) => known.test(fault)) ? { fault } : {};
  } catch (error) {
    const { message } = error as Error;
    return error instanceof UserError && !message.includes('the passes left')
      ? { refusal: message }
      : { fault: message };
  }
}

it("gives valid SPIR-V for the suites' files, or an error", { timeout: 3_600_000 }, async () => {
  const files = filesIn(SUITES).filter((_, index) => index % STEP === 0);
  const faults: string[] = [];
  let accepted = 0;
  for (const file of files) {
    for (const extensions of EXTENSIONS) {
      const { refusal, fault } = await translate(readFileSync(file), extensions);
      if (fault) faults.push(`${file} with ${extensions}: ${fault}`);
      if (!refusal) accepted++;
    }
  }
  console.log(`${files.length} files, ${accepted} modules`);
  expect(faults).toEqual([]);
  expect(accepted).toBeGreaterThan(files.length);
});

/** Overloads are kept together, so that a builtin with many is not picked more often. */
function realCalls(): BuiltinCall[][] {
  const groups = new Map<string, BuiltinCall[]>();
  for (const file of [...filesIn(join(SUITES, 'spirv-translator')), ...filesIn(join(PEERS, 'darktable-ir/O2'))]) {
    const text = readFileSync(file, 'utf8');
    if (/negative|DebugInfo|avc|arbitrary/.test(file) || !/^declare.*@(_Z|__)/m.test(text)) continue;
    for (const call of builtinCalls(parseModule(text))) {
      const stem = builtinName(call.name).replace(/\d+|_R.*/g, '');
      groups.set(stem, [...(groups.get(stem) ?? []), call]);
    }
  }
  return [...groups.values()];
}

it('gives valid SPIR-V for changed calls of builtins, or an error', { timeout: 3_600_000 }, async () => {
  const groups = realCalls();
  const faults: string[] = [];
  const counts = { accepted: 0, refused: 0 };
  for (let seed = 0; seed < MUTANTS; seed++) {
    const next = random(seed);
    const overloads = groups[next(groups.length)];
    const extensions = EXTENSIONS[next(EXTENSIONS.length)];
    let call: BuiltinCall | undefined = seed % 4 ? mutate(next, overloads[next(overloads.length)]) : anyCall(next);
    // Changing what an error names leads to the calls that are only just accepted.
    for (let step = 0; call && step < 25; step++) {
      const { refusal, fault } = await translate(moduleOf(call), extensions);
      if (fault) faults.push(`seed ${seed} with ${extensions}: ${fault}\n${moduleOf(call)}`);
      counts[refusal ? 'refused' : 'accepted']++;
      const named = /: (?:operand (\d+)|the result) \(/.exec(refusal ?? '');
      if (named) call = changeAt(next, call, next(5) ? Number(named[1] ?? 0) : next(call.args.length + 1));
      else call = refusal || fault || next(2) ? undefined : mutate(next, call);
    }
  }
  console.log(counts);
  expect(faults).toEqual([]);
  expect(counts.accepted).toBeGreaterThan(MUTANTS / 4);
});
