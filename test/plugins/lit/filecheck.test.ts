import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileCheck } from '../../../plugins/lit/filecheck/index.ts';
import { CASES } from './filecheck-cases.ts';
import { project } from './project.ts';

test.for(Object.entries(CASES))('FileCheck: %s', async ([, cases]) => {
  const { write, passmill } = project();
  for (const [status, checks, input, ...flags] of cases) {
    write('checks', checks);
    const run = await passmill(['FileCheck', 'checks', ...flags], input);
    expect(run.status, `${checks}\n${run.err}`).toBe(status);
    expect(run.err === '').toBe(status === 0);
  }
});

test('a failure shows the check, the nearest match and the annotated input', () => {
  const checks = '; CHECK: [[X:%[a-z]+]] = load\n; CHECK-NEXT: store i64 [[X]], ptr %q\n';
  const input = 'entry:\n  %x = load\n  fence seq_cst\n  store i32 %x, ptr %q\n  ret void\n';
  expect(fileCheck(checks, input, { checkName: 'a.ll', dumpInputContext: 0 }).message).toMatchInlineSnapshot(`
    "a.ll:2:15: error: CHECK-NEXT: expected string not found in input
    ; CHECK-NEXT: store i64 [[X]], ptr %q
                  ^
    <stdin>:3:1: note: scanning from here
     fence seq_cst
    ^
    note: with "X" equal to "%x"
    <stdin>:4:2: note: possible intended match here
     store i32 %x, ptr %q
     ^

    Input was:
    <<<<<<
       ...
        3:  fence seq_cst
    next:2 ^ error: expected string not found in input
        4:  store i32 %x, ptr %q
    next:2  ^ possible intended match
       ...
    >>>>>>
    "
  `);
});

test('each labelled block reports its own failure', () => {
  const { message } = fileCheck('CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y', 'f g');
  expect(message.match(/^<checks>:\d+/gm)).toEqual(['<checks>:2', '<checks>:4']);
});

test('a malformed check is located', () => {
  expect(fileCheck('\n; CHECK: {{(a}}', 'a').message).toMatch(/^<checks>:2:10: error: invalid regex: parentheses/);
});

test('--input-file, -v and a missing file', async () => {
  const { passmill } = project({ checks: 'CHECK: b', input: 'a b' });
  const verbose = await passmill('FileCheck checks --input-file input -v --dump-input=always');
  expect(verbose.status).toBe(0);
  expect(verbose.err).toContain('check:1   ^');
  expect(await passmill('FileCheck absent')).toMatchObject({
    status: 2,
    err: expect.stringContaining('cannot read absent'),
  });
});

test('no check file makes it throw', () => {
  const piece = fc.constantFrom(
    ...'CHECK: CHECK-DAG: CHECK-NOT: \n [[ ]] {{ }} # X : ( ) [ ] \\ * { , % 1 @LINE - | ^ a'.split(' '),
  );
  const checks = fc.array(piece, { maxLength: 12 }).map((pieces) => `CHECK: ${pieces.join('')}`);
  fc.assert(
    fc.property(checks, (text) => [0, 1, 2].includes(fileCheck(text, 'a1 a\n(X)').status)),
    { seed: 1, numRuns: 3000 },
  );
});

test('takes 50,000 checks, and refuses absurd nesting', () => {
  const lines = Array.from({ length: 50_000 }, (_, index) => `%v${index} = add i32 %x, ${index}`);
  const checks = lines.map((line, index) => `CHECK${index ? '-NEXT' : ''}: ${line.replace(/%v\d+/, '[[V:%.*]]')}`);
  expect(fileCheck(checks.join('\n'), lines.join('\n')).status).toBe(0);
  expect(fileCheck(`CHECK: {{${'('.repeat(1e5)}}}`, 'a').status).toBe(2);
  expect(fileCheck(`CHECK: [[#${'('.repeat(1e5)}]]`, 'a').status).toBe(2);
});
