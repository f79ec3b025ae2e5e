import { expect, test } from 'vitest';
import { project } from './project.ts';

const LOOP = `; RUN: passmill -passes=dce -S %s | FileCheck %s
; A comment that stays.
%pair = type { i32, [2 x [2 x i8]] }

define i32 @loop(ptr %p, i32) {
; CHECK: stale
  %dead = add i32 %0, 1   ; so does this
  br label %body

body:
  %i = phi i32 [ 0, %1 ], [ %i.next, %body ]
  %field = getelementptr %pair, ptr %p, i32 %i
  store [2 x [2 x i8]] [[2 x i8] c"%i", [2 x i8] c"{{"], ptr %field, align 1
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i.next, %0
  br i1 %done, label %exit, label %body

exit:
  ret i32 %i
}
`;

const withoutChecks = (text: string) => text.replace(/^; CHECK.*\r?\n/gm, '');

test('writes checks with variables, touches nothing else, and then has nothing to do', async () => {
  const { passmill, read, write } = project({ 'a.ll': LOOP });
  expect((await passmill('test --update-checks')).out).toBe('UPDATED a.ll\n1 passed, 0 failed, 0 skipped\n');
  const updated = read('a.ll');
  expect(updated.match(/^; CHECK.*/gm)?.join('\n')).toMatchInlineSnapshot(`
    "; CHECK-LABEL: define i32 @loop(
    ; CHECK-SAME:  ptr [[P:%.*]], i32 [[TMP0:%.*]]) {
    ; CHECK-NEXT:    br label %[[BODY:.*]]
    ; CHECK:       [[BODY]]:
    ; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, [[TMP1:%.*]] ], [ [[I_NEXT:%.*]], %[[BODY]] ]
    ; CHECK-NEXT:    [[FIELD:%.*]] = getelementptr %pair, ptr [[P]], i32 [[I]]
    ; CHECK-NEXT:    store [2 x [2 x i8]] {{\\[\\[}}2 x i8] c"%i", [2 x i8] c"{{\\{\\{}}"], ptr [[FIELD]], align 1
    ; CHECK-NEXT:    [[I_NEXT]] = add i32 [[I]], 1
    ; CHECK-NEXT:    [[DONE:%.*]] = icmp eq i32 [[I_NEXT]], [[TMP0]]
    ; CHECK-NEXT:    br i1 [[DONE]], label %[[EXIT:.*]], label %[[BODY]]
    ; CHECK:       [[EXIT]]:
    ; CHECK-NEXT:    ret i32 [[I]]
    ; CHECK-NEXT:  }"
  `);
  expect(withoutChecks(updated)).toBe(withoutChecks(LOOP));
  expect((await passmill('test --update-checks')).out).toBe('1 passed, 0 failed, 0 skipped\n');

  write('a.ll', updated.replaceAll('%i.next', '%renamed'));
  expect((await passmill('test')).status).toBe(0);
  write('a.ll', updated.replace('-passes=dce ', ''));
  expect((await passmill('test')).status).toBe(1);
});

test('keeps a byte-order mark, CRLF and a missing last newline', async () => {
  const text = `\ufeff${LOOP.replaceAll('\n', '\r\n').trimEnd()}`;
  const { passmill, read } = project({ 'a.ll': text });
  expect((await passmill('test --update-checks')).status).toBe(0);
  expect(withoutChecks(read('a.ll'))).toBe(withoutChecks(text));
  expect(read('a.ll')).not.toMatch(/[^\r]\n/);
});

const TWO_FUNCTIONS =
  'define void @same() {\n  ret void\n}\ndefine void @differs(i8 %x) {\n  %y = add i8 %x, 1\n  ret void\n}\n';

test('RUN lines share a prefix where they agree', async () => {
  const runs =
    '; RUN: passmill -S %s | FileCheck %s -check-prefixes=ALL,PLAIN\n; RUN: passmill -dce -S %s -o %t\n; RUN: FileCheck %s -input-file %t -check-prefixes=ALL,DCE\n';
  const { passmill, read } = project({ 'a.ll': runs + TWO_FUNCTIONS });
  expect((await passmill('test --update-checks')).status).toBe(0);
  expect(read('a.ll').match(/\w+-LABEL: .*/g)).toEqual([
    'ALL-LABEL: define void @same(',
    'PLAIN-LABEL: define void @differs(',
    'DCE-LABEL: define void @differs(',
  ]);
});

test('a function that the pass deletes must stay deleted', async () => {
  const text = `; RUN: passmill -globaldce -S %s | FileCheck %s\n${TWO_FUNCTIONS.replace('void @differs', 'internal $&')}`;
  const { passmill, read, write } = project({ 'a.ll': text });
  expect((await passmill('test --update-checks')).status).toBe(0);
  write('a.ll', read('a.ll').replace('-globaldce ', ''));
  expect((await passmill('test')).out).toContain('CHECK-NOT: excluded string found');
});

test('checks a diagnostic without its folder and line', async () => {
  const { passmill, read } = project({ 'a.ll': '; RUN: not passmill -S %s 2>&1 | FileCheck %s\nbogus\n' });
  expect((await passmill('test --update-checks')).status).toBe(0);
  expect(read('a.ll')).toContain('{{.*}}/a.ll:{{[0-9]+}}:1: error:');
});

test.for([
  ['; RUN: passmill -no-such-pass -S %s | FileCheck %s\n', 1],
  ['; RUN: passmill -S %s | FileCheck %s\n; RUN: passmill -dce -S %s | FileCheck %s\n', 1],
  ['; RUN: passmill -S %s | FileCheck %s\n; XFAIL: *\n', 0],
] as const)('leaves the file alone for %j', async ([runs, status]) => {
  const text = `${runs}; CHECK: wanted\n${TWO_FUNCTIONS}`;
  const { passmill, read } = project({ 'a.ll': text });
  expect((await passmill('test --update-checks')).status).toBe(status);
  expect(read('a.ll')).toBe(text);
});
