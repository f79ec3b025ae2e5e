import { expect, test } from 'vitest';
import { FAULTY, faultyProject, INPUT } from './faulty-project.ts';

test('--crash keeps only what the pass trips over', async () => {
  const { passmill, read } = faultyProject();
  const { status, err } = await passmill(['reduce', ...FAULTY, '--crash', '-passes=sroa,faulty-throw', INPUT]);
  expect([status, err]).toEqual([
    0,
    expect.stringMatching(/Keeping the error: .*cannot divide[^]* 9 lines after .* reduced.ll\n$/),
  ]);
  expect(read('reduced.ll').match(/(?<=^  (%\w+ = )?)[a-z]+/gm)).toEqual([
    'alloca',
    'fmul',
    'store',
    'load',
    'fdiv',
    'ret',
  ]);
});

test('--crash does not slip to another error, and runs other commands', async () => {
  const { passmill } = faultyProject();
  const { out } = await passmill(['reduce', '--crash', 'llc', INPUT, ...FAULTY, '-faulty-break', '-o', '-']);
  expect(out).toMatch(/^target triple = "spir64[^]* shl i32 /);
  expect(out.split('\n').length).toBeLessThan(10);
});

test('--test asks a shell command', async () => {
  const { passmill, read } = faultyProject();
  const { status } = await passmill(['reduce', '--test', "grep -q 'call.*@helper'", INPUT, '-o', 'klein ä.ll']);
  expect([status, read('klein ä.ll').match(/^\S.*@\w+|^ +\S.*/gm)]).toEqual([
    0,
    ['declare void @helper', 'define void @scale', '  call void @helper()', '  ret void'],
  ]);
});

test.each([
  [[INPUT], 'give either --crash or --test'],
  [['--crash', '-dce', INPUT], 'the command does not fail on'],
  [['--crash', '-dcee', INPUT], "unknown pass or option '-dcee'"],
  [['--crash', '-dce', 'gone.ll'], 'none of the arguments is an input file'],
  [['--test', 'false', INPUT], 'the test ends with 1 on the input'],
  [['--test', 'true', '-dce', INPUT], "unknown option '-dce'"],
  [['--test', 'true', 'bad.ll'], 'bad.ll:1:20: error'],
])('%j is refused', async (args, message) => {
  const { passmill, read } = faultyProject({ 'bad.ll': 'define void @f() { ret i32 0 }', 'reduced.ll': 'precious' });
  expect(await passmill(['reduce', ...args])).toMatchObject({ status: 1, err: expect.stringContaining(message) });
  expect(read('reduced.ll')).toBe('precious');
});
