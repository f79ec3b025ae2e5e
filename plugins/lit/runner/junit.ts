import { basename, dirname } from 'node:path';
import { OUTCOMES, type TestResult } from './run-test.ts';

export interface FinishedTest extends TestResult {
  /** The path as it is shown. */
  name: string;
  seconds: number;
}

/** XML cannot hold most control characters, even as references. */
const escape = (text: string): string =>
  text.replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, '\ufffd').replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

export const countOf = (tests: readonly TestResult[], outcome: (typeof OUTCOMES)[TestResult['verdict']]): number =>
  tests.filter(({ verdict }) => OUTCOMES[verdict] === outcome).length;

export function junitReport(tests: readonly FinishedTest[]): string {
  const cases = tests.map(({ name, seconds, verdict, detail }) => {
    const body = {
      passed: '',
      skipped: `<skipped message="${escape(detail)}"/>`,
      failed: `<failure message="${verdict}">${escape(detail)}</failure>`,
    }[OUTCOMES[verdict]];
    return `    <testcase classname="${escape(dirname(name))}" name="${escape(basename(name))}" time="${seconds.toFixed(3)}">${body}</testcase>\n`;
  });
  const counts = `tests="${tests.length}" failures="${countOf(tests, 'failed')}" skipped="${countOf(tests, 'skipped')}"`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="passmill" ${counts}>
${cases.join('')}  </testsuite>
</testsuites>
`;
}
