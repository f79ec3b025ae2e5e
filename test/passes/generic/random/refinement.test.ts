/** Passes keep what random programs compute. `PASSMILL_RANDOM_MODULES=200` makes a campaign of it, and `PASSMILL_RANDOM_SEED` another one. */
import fc from 'fast-check';
import { type Func, knownBits, parseModule } from 'passmill';
import { runPass } from 'passmill/testing';
import { expect, test } from 'vitest';
import { type Lane, refines, Run, Undefined } from './interpreter.ts';
import { type Flavour, HEAP_SIZE, modules } from './programs.ts';

const settings = {
  seed: Number(process.env.PASSMILL_RANDOM_SEED ?? 1),
  numRuns: Number(process.env.PASSMILL_RANDOM_MODULES ?? 2),
};
const heap = Array.from({ length: HEAP_SIZE }, (_, index) => 3 * index + 1);

function definedRun(fn: Func, args: Lane[][]) {
  try {
    return new Run(fn, args, heap);
  } catch (error) {
    if (error instanceof Undefined) return undefined;
    throw error;
  }
}

const CASES: [Flavour, string][] = [
  ['integer', 'instcombine'],
  ['integer', 'sccp,instsimplify,gvn'],
  ['integer', 'O2'],
  ['float', 'instcombine'],
  ['vector', 'instcombine'],
  ['vector', 'scalarizer,early-cse'],
  ['memory', 'sroa'],
  ['memory', 'gvn,dse'],
  ['memory', 'early-cse,scalarizer<load-store>,instcombine'],
  ['memory', 'loop-unroll,O2'],
];

test.each(CASES)('%s programs compute the same after %s', { timeout: 0 }, async (flavour, passes) => {
  let compared = 0;
  const property = fc.asyncProperty(modules(flavour), async (module) => {
    const [originals, results] = [parseModule(module.text), parseModule((await runPass(passes, module.text)).text)];
    for (const { name, text, inputs } of module.programs) {
      const result = results.getFunction(name)!;
      for (const args of inputs) {
        const before = definedRun(originals.getFunction(name)!, args);
        if (!before) continue;
        compared++;
        const after = definedRun(result, args);
        if (!after || !refines(after.seen, before.seen))
          expect.fail(
            `${text}\nbecame\n${result.instructions.join('\n')}\nOn ${args.join('; ')} it shows\n${after?.seen}, not\n${before.seen}`,
          );
      }
    }
  });
  await fc.assert(property, settings);
  expect(compared).toBeGreaterThan(25 * settings.numRuns);
});

test('every value has the bits that are known of it', { timeout: 0 }, () => {
  const property = fc.property(modules('integer'), (module) => {
    const parsed = parseModule(module.text);
    for (const { name, text, inputs } of module.programs) {
      for (const [value, lanes] of inputs.flatMap((args) => [
        ...(definedRun(parsed.getFunction(name)!, args)?.values ?? []),
      ])) {
        if (value.type.scalar.kind !== 'int') continue;
        const { zeros, ones } = knownBits(value);
        const fits = (lane: Lane) => typeof lane !== 'bigint' || (!(lane & zeros) && !(~lane & ones));
        if (!lanes.every(fits)) expect.fail(`${text}\n%${value.name} is ${lanes}, not ${knownBits(value)}`);
      }
    }
  });
  fc.assert(property, settings);
});
