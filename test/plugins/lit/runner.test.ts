import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { EMPTY_FUNCTION, pluginWith, project } from './project.ts';
import { EXPECTED, FEATURES, TEST_FILES, verdictsIn } from './runner-cases.ts';

test('gives the verdicts of lit', async () => {
  const { status, out } = await project(TEST_FILES).passmill(`test -v --feature ${FEATURES.join()}`);
  expect(verdictsIn(out)).toEqual(EXPECTED);
  expect(out).toMatch(/\n18 passed, 12 failed, 2 skipped\n$/);
  expect(status).toBe(1);
});

test.for([
  ['RUN: not no-such-program', ':1:1: error: no-such-program: command not found'],
  ['XFAIL: *\nRUN: echo "a', ':2:1: error: a " is not closed'],
  ['RUN: true |', 'the command ends too soon'],
  ['RUN: true &', "unexpected '&'"],
  ['RUN: echo %if a %{ b', "'%}' is missing"],
  ['RUN: cat < absent', 'no such file'],
  ['no commands', 'the test has no RUN line'],
  ['RUN: sleep 10', 'stopped at the time limit of 1 s'],
])('explains why it cannot run %j', async ([text, reason]) => {
  const { status, out } = await project({ 'a.ll': text }).passmill('test a.ll --timeout 1');
  expect(out).toContain(reason);
  expect(status).toBe(1);
});

test('a failure shows the commands, their output and the line', async () => {
  const { passmill } = project({
    'a.ll': `\n; RUN: passmill -S %s | FileCheck %s\n; CHECK: ret i32\n${EMPTY_FUNCTION}`,
  });
  expect((await passmill('test')).out).toMatchChecks(String.raw`
    CHECK: FAIL a.ll
    CHECK-NEXT: $ passmill -S {{.*}}a.ll
    CHECK-NEXT: $ FileCheck {{.*}}a.ll
    CHECK-NEXT: a.ll:3:10: error:
    CHECK: a.ll:2: this RUN line failed`);
});

test('a path stays one word, whatever is in it, and a file may come from Windows', async () => {
  const text = `\ufeff; RUN: passmill -S %s -o %t && cat %t* | FileCheck %s\n; CHECK: ret void\n${EMPTY_FUNCTION}`;
  const { passmill } = project({ "größe (1); false/it's 100%t.ll": text.replaceAll('\n', '\r\n').trimEnd() });
  expect((await passmill('test')).out).toBe('1 passed, 0 failed, 0 skipped\n');
});

test('a plugin lasts for one command, and its console.log reaches the pipe', async () => {
  const { passmill } = project({
    'hello.ts': pluginWith('hello', 'console.log("hello", fn.name);'),
    'a.ll': `; RUN: passmill -load-pass-plugin %S/hello.ts -hello -disable-output %s | FileCheck %s
; RUN: not passmill -hello -disable-output %s
; CHECK: hello f
${EMPTY_FUNCTION}`,
  });
  expect((await passmill('test')).out).toBe('1 passed, 0 failed, 0 skipped\n');
});

test('--filter, --shard, --substitute, --temp-dir and --junit', async () => {
  const { passmill, read, cwd } = project({
    'a.ll': 'RUN: echo %word > %t',
    'b.ll': 'RUN: echo "<&>" && false',
    'c.cl': 'RUN: true\nREQUIRES: gpu',
    'Inputs/d.ll': 'RUN: false',
    'e.ll': EMPTY_FUNCTION,
  });
  const ran = async (flags: string) => (await passmill(`test -v ${flags}`)).out.match(/(?<=^[A-Z]+ )\S+/gm);
  expect(await ran('--shard 1/2')).toEqual(['a.ll', 'c.cl']);
  expect(await ran('--shard 2/2')).toEqual(['b.ll']);
  expect(await ran('--filter ^[ac]')).toEqual(['a.ll', 'c.cl']);
  await passmill('test --junit report.xml --substitute %word=a=b --temp-dir kept');
  expect(read(globSync('kept/*/a.ll.tmp', { cwd })[0])).toBe('a=b\n');
  expect(read('report.xml')).toMatchChecks(`
    CHECK: <testsuite name="passmill" tests="3" failures="1" skipped="1">
    CHECK: name="b.ll" {{.*}}<failure message="FAIL">$ echo '&#60;&#38;&#62;'
    CHECK: name="c.cl" {{.*}}<skipped message="requires gpu"/>`);
});

test.for([
  ['test absent', 'cannot read'],
  ['test --filter nothing', "no test matches 'nothing'"],
  ['test --filter (', 'takes a regular expression'],
  ['test --shard 3/2', 'takes K/N'],
  ['test -j0', 'takes a number above 0'],
  ['split-file a.ll out', "a.ll:2:1: error: the part '../up' would lie outside the folder"],
  ['not', "'not' needs a command"],
])('refuses %s', async ([command, reason]) => {
  const run = await project({ 'a.ll': 'RUN: true\n;--- ../up\n' }).passmill(command);
  expect(run).toMatchObject({ status: 1, err: expect.stringContaining(reason) });
});
