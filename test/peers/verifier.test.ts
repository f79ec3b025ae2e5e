/** Our verifier against LLVM's. `PASSMILL_MUTANTS=100000` is the long run. */
import { expect, test } from 'vitest';
import { compareVerifiers } from './verifier-mutants.ts';

const COUNT = Number(process.env.PASSMILL_MUTANTS ?? 4000);

test("refuses nothing that LLVM's accepts, and misses little that it refuses", { timeout: 60_000 + 20 * COUNT }, () => {
  const { valid, invalid, refused, missed, disputed } = compareVerifiers(COUNT);
  console.log(
    `${valid} valid mutants, of which ${refused.length} were refused; ${invalid} invalid, of which ${missed.length} passed, and ${disputed.length} more that another LLVM accepts`,
  );
  expect(refused).toEqual([]);
  expect(valid).toBeGreaterThan(COUNT / 20);
  expect(missed.length, missed.join('\n')).toBeLessThan(invalid / 200);
});
