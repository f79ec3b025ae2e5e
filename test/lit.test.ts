/** Every file under test/ that has RUN lines. Pick some with `npx vitest run test/lit.test.ts -t passes/igc`. */
import { litTests } from 'passmill/testing';

litTests(new URL('.', import.meta.url), {
  exclude: /^test\/(peers|bench)\//,
  // What IGC's own tests ask for, and igc_opt provides.
  features: ['llvm-14-plus', 'llvm-15-plus', 'llvm-16-plus', 'regkeys'],
});
