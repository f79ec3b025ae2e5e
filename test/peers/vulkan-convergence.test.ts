/** Structuring keeps which lanes run a wave operation together. */
import { expect, test } from 'vitest';
import { random } from './random.ts';
import { bind, shader } from './shader-text.ts';
import { runShader, storage } from './shaders.ts';

const LANES = 8;
const range = (length: number) => Array.from({ length }, (_, index) => index);
const maskOf = (lanes: readonly number[]) => lanes.reduce((mask, lane) => mask | (1 << lane), 0);

/** Stores the mask of the active lanes in the thread's slot with this number. */
const record = (slot: number, bundle = '') => `
  %ballot${slot} = call <4 x i32> @llvm.spv.wave.ballot(i1 true)${bundle && ` [ "convergencectrl"(token ${bundle}) ]`}
  %mask${slot} = extractelement <4 x i32> %ballot${slot}, i32 0
  %slot${slot} = getelementptr [${LANES} x i32], ptr addrspace(11) %out, i32 ${slot}, i32 %id
  store i32 %mask${slot}, ptr addrspace(11) %slot${slot}`;

async function masks(body: string, slots: number): Promise<number[][]> {
  const out = new Int32Array(slots * LANES);
  await runShader(shader(`${bind('out', 0)}\n${body}`), { bindings: [storage(0, out)] });
  return range(slots).map((slot) => [...out.subarray(slot * LANES, (slot + 1) * LANES)]);
}

/** Lanes 2i and 2i+1 leave in iteration i, through a block that is no part of the natural loop. */
const loopWithBreak = (breakToken: string, endToken: string) => `
  ${endToken && '%entry.token = call token @llvm.experimental.convergence.entry()'}
  %turn = lshr i32 %id, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  ${endToken && '%loop.token = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry.token) ]'}
  %next = add i32 %i, 1
  %found = icmp eq i32 %i, %turn
  br i1 %found, label %break, label %loop
break:
  ${record(0, breakToken)}
  br label %end
end:
  ${record(1, endToken)}
  ret void`;

const ALL = range(LANES).map(() => 0xff);

test("a use of the loop's token runs once for each iteration", async () => {
  const pairs = range(LANES).map((lane) => 3 << (lane & ~1));
  expect(await masks(loopWithBreak('%loop.token', '%entry.token'), 2)).toEqual([pairs, ALL]);
});

test('a use of the outer token, or of none, waits for all lanes to leave the loop', async () => {
  expect(await masks(loopWithBreak('%entry.token', '%entry.token'), 2)).toEqual([ALL, ALL]);
  expect(await masks(loopWithBreak('', ''), 2)).toEqual([ALL, ALL]);
});

/** Without loops, all lanes that reach a block run it together. Long graphs nest deeper than drivers can. */
test.each([...range(6).map((seed) => ({ seed, blocks: 12, toEnd: false })), { seed: 6, blocks: 100, toEnd: true }])(
  'lanes meet in every block of a random graph without loops: %o',
  async ({ seed, blocks, toEnd }) => {
    const below = random(seed);
    const arrived = range(blocks + 1).map((at) => (at ? [] : range(LANES)));
    const text = range(blocks).map((at) => {
      const targets = range(toEnd ? 2 : 2 + below(3)).map((arm) =>
        arm && toEnd ? blocks : Math.min(blocks, at + 1 + (arm && below(5))),
      );
      const arms = range(LANES).map((lane) => (toEnd ? Number(at === 12 * lane + 20) : below(targets.length)));
      for (const lane of arrived[at]) arrived[targets[arms[lane]]].push(lane);
      const cases = targets.slice(1).map((target, arm) => `i32 ${arm + 1}, label %b${target}`);
      const exit =
        targets.length > 2
          ? `switch i32 %arm${at}, label %b${targets[0]} [${cases.join(' ')}]`
          : `%c${at} = icmp eq i32 %arm${at}, 0\nbr i1 %c${at}, label %b${targets[0]}, label %b${targets[1]}`;
      return `b${at}: ${record(at)}
      %bits${at} = lshr i32 ${arms.reduce((all, arm, lane) => all | (arm << (2 * lane)), 0)}, %shift
      %arm${at} = and i32 %bits${at}, 3
      ${exit}`;
    });
    const body = `%shift = shl i32 %id, 1\nbr label %b0\n${text.join('\n')}\nb${blocks}: ${record(blocks)}\nret void`;
    const expected = arrived.map((lanes) => range(LANES).map((lane) => (lanes.includes(lane) ? maskOf(lanes) : 0)));
    expect(await masks(body, blocks + 1)).toEqual(expected);
  },
);
