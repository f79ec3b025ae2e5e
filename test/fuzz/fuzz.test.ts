/** `PASSMILL_FUZZ_INPUTS=100000 NODE_OPTIONS=--max-old-space-size=768 npx vitest run test/fuzz` is the long run. */
import { expect, test } from 'vitest';
import { fuzz, fuzzTargets } from './targets.ts';

const COUNT = Number(process.env.PASSMILL_FUZZ_INPUTS ?? 300);
const FIRST_SEED = Number(process.env.PASSMILL_FUZZ_SEED ?? 0);

test.for(Object.entries(await fuzzTargets()))(
  'damaged %s gives a result or an error',
  { timeout: 60_000 + 20 * COUNT },
  async ([, target]) => {
    const { accepted, faults } = await fuzz(target, COUNT, FIRST_SEED);
    expect(faults).toEqual(new Map());
    expect(accepted).toBeGreaterThan(0);
    expect(accepted).toBeLessThan(COUNT);
  },
);
