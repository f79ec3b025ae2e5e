/** Each generic pass turns each suite file that LLVM accepts into IR that LLVM accepts. PASSMILL_SUITE_STEP=1 runs all files. */
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { passInfo } from '../../core/pipeline/pass.ts';
import { expect, it } from 'vitest';
import { optimize } from '../../index.ts';
import generic from '../../passes/generic/index.ts';
import light from '../../passes/generic/light.ts';
import { llvmVerifier } from './llvm-verifier.ts';

const SUITES = fileURLToPath(new URL('../../../shared/suites/', import.meta.url));
const STEP = Number(process.env.PASSMILL_SUITE_STEP ?? 40);
const PIPELINES = process.env.PASSMILL_PIPELINES?.split(' ') ?? [
  ...[...light.passes!, ...generic.passes!].map((each) => passInfo(each).name),
  ...generic.pipelines!.map(({ name }) => name),
  'debugify,O2',
];

const hasOpaquePointers = (text: string) => /^[^;\n]*[\s(<]ptr[\s,)>]/m.test(text);

it('leaves valid IR valid', { timeout: 3_600_000 }, async () => {
  const [old, current] = [llvmVerifier(14), llvmVerifier(22)];
  const files = readdirSync(SUITES, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ll'));
  const faults: string[] = [];
  let accepted = 0;
  for (const name of files.sort().filter((_, index) => index % STEP === 0)) {
    const input = readFileSync(SUITES + name);
    const isOld = !hasOpaquePointers(input.toString()) && !old(input);
    if (!isOld && current(input)) continue;
    accepted++;
    const checked = new Set<string>();
    for (const passes of PIPELINES) {
      const fault = await optimize(input, { passes, name, flags: isOld ? {} : { 'opaque-pointers': true } }).then(
        ({ bytes, text }) => {
          const verify = isOld && !hasOpaquePointers(text) ? old : current;
          return checked.size < checked.add(text).size ? verify(bytes) : undefined;
        },
        (error: Error) => error.message,
      );
      if (fault) faults.push(`${passes} on ${name}: ${fault.slice(0, 300)}`);
    }
  }
  console.log(`${PIPELINES.length} pipelines on ${accepted} files`);
  expect(accepted).toBeGreaterThan(files.length / STEP / 2);
  expect(faults).toEqual([]);
});
