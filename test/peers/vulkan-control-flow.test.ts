/** Structured control flow computes on lavapipe what the input computes. PASSMILL_SEEDS=1000 runs a long campaign. */
import { expect, test } from 'vitest';
import { runPeer } from './peers.ts';
import { randomFunction, type Shape } from './random-cfg.ts';
import { bind, shader } from './shader-text.ts';
import { runShader, storage } from './shaders.ts';

const SEEDS = Number(process.env.PASSMILL_SEEDS ?? 30);
const BATCH = 10;
const THREADS = 32;
/**
 * lavapipe 22 goes on computing a loop's values for the lanes that have left it, which spoils about one graph in 80.
 * On that driver a long campaign needs PASSMILL_LANES=1, so that each thread has a wave to itself.
 */
const LANES = Number(process.env.PASSMILL_LANES ?? THREADS);

const shapeOf = (seed: number): Shape => ({
  blocks: [4, 8, 14, 24, 40][seed % 5],
  reach: [2, 3, 6, 40][(seed >> 1) % 4],
  backwards: [0, 0.2, 0.6][seed % 3],
});

/** What each function returns for each thread's index, by LLVM's interpreter. */
function interpret(functions: readonly string[]): number[] {
  const calls = functions.flatMap((_, index) =>
    Array.from(
      { length: THREADS },
      (__, id) => `%r${index}.${id} = call i32 @f${index}(i32 ${id})
        call i32 (ptr, ...) @printf(ptr @format, i32 %r${index}.${id})`,
    ),
  );
  const program = `${functions.join('\n')}
    @format = constant [4 x i8] c"%u \\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {\n${calls.join('\n')}\nret i32 0\n}`;
  return runPeer('lli-22', ['-force-interpreter'], program).toString().trim().split(' ').map(Number);
}

/** At -O2 the variables become phis first; at -O0 they stay in memory. */
async function execute(fn: string, name: string, level: string): Promise<number[]> {
  const out = new Uint32Array(THREADS);
  const body = `${bind('out', 0)}
    %result = call i32 @${name}(i32 %id)
    %slot = getelementptr i32, ptr addrspace(11) %out, i32 %id
    store i32 %result, ptr addrspace(11) %slot
    ret void`;
  await runShader(shader(body, fn, LANES), { bindings: [storage(0, out)], groups: [THREADS / LANES] }, level);
  return [...out];
}

async function compareAll(cases: readonly { seed: number; shape: Shape }[]) {
  const functions = cases.map(({ seed, shape }, index) => randomFunction(`f${index}`, seed, shape));
  const expected = interpret(functions);
  for (const [index, { seed }] of cases.entries()) {
    const actual = await execute(functions[index], `f${index}`, seed % 7 === 6 ? '-O0' : '-O2').catch(String);
    expect(actual, `seed ${seed}`).toEqual(expected.slice(index * THREADS, (index + 1) * THREADS));
  }
}

test.each(Array.from({ length: Math.ceil(SEEDS / BATCH) }, (_, batch) => batch * BATCH))(
  'random graphs from seed %i',
  (first) => compareAll(Array.from({ length: BATCH }, (_, at) => ({ seed: first + at, shape: shapeOf(first + at) }))),
);
