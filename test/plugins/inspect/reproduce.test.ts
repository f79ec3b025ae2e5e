import { expect, test } from 'vitest';
import { EMPTY_FUNCTION, pluginWith } from '../lit/project.ts';
import { FAULTY, faultyProject, INPUT } from './faulty-project.ts';

const offered = (err: string) => /^To reproduce it:\n {2}(.*)\n$/m.exec(err)![1];

test('a pass that throws is offered alone, with its options and the IR that it was given', async () => {
  const { passmill, shell } = faultyProject();
  const { status, err } = await passmill([
    ...FAULTY,
    '-sroa',
    '-faulty-throw',
    '-faulty-operand=fmul',
    '-inline-threshold=5',
    INPUT,
  ]);
  const message = "the pass 'faulty-throw' failed on the function @scale: cannot divide that";
  expect([status, err]).toEqual([1, expect.stringContaining(message)]);
  expect(offered(err)).toMatch(
    /faulty.ts. -faulty-operand=fmul -passes=faulty-throw -verify-each -disable-output \S+\.ll$/,
  );
  expect(shell(offered(err))).toMatchObject({ status: 1, output: expect.stringContaining(message) });
});

test.each([[[]], [['llc', '-o', '-']]])(
  'the pass that broke the IR is named without -verify-each, in %j',
  async (command) => {
    const { passmill, shell } = faultyProject();
    const { status, out, err } = await passmill([...command, ...FAULTY, '-sroa', '-faulty-break', '-dce', INPUT]);
    const message = /the pass 'faulty-break' left invalid IR: .*\n {2}in @scale: %next = shl/;
    expect([status, out, err]).toEqual([1, '', expect.stringMatching(message)]);
    expect(shell(offered(err)).output).toMatch(message);
  },
);

test('where the pass alone does not fail, the whole command is offered, with standard input in a file', async () => {
  const { passmill, shell } = faultyProject({
    'mark.ts': pluginWith('mark', 'fn.isMarked = true;'),
    'trip.ts': pluginWith('trip', "if (fn.isMarked) throw new Error('tripped');"),
  });
  const { err } = await passmill(
    '--load-pass-plugin=mark.ts --load-pass-plugin=trip.ts -mark -trip -S -',
    EMPTY_FUNCTION,
  );
  expect(offered(err)).toMatch(/-mark -trip -S -verify-each \S+-stdin$/);
  expect(shell(offered(err)).output).toContain('@f: tripped');
});

test('a fault in the input gets no such note', async () => {
  const { err } = await faultyProject().passmill('-dce -S', 'define void @f() { ret i32 0 }');
  expect(err).toMatch(/^<stdin>:1:20: error: [^]*\^\n$/);
});
