/** Logical addressing reads and writes on lavapipe the bytes that the input does. PASSMILL_SEEDS sets how many shaders. */
import { expect, test } from 'vitest';
import { RandomMemoryShader } from './random-memory.ts';
import { runShader, storage } from './shaders.ts';

const SEEDS = Number(process.env.PASSMILL_SEEDS ?? 20);

const padded = (bytes: Uint8Array) => Uint8Array.from({ length: bytes.length + 16 }, (_, at) => bytes[at] ?? 0);

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))('random accesses, seed %i', async (seed) => {
  const { text, initial, inputs, regions, log } = new RandomMemoryShader(seed);
  const [first, second, uniform] = initial.map(padded);
  const written = new Uint8Array(log.length + 4);
  const bindings = [
    storage(0, first),
    storage(1, second),
    { binding: 2, kind: 'uniform-buffer', data: uniform } as const,
    storage(3, Int32Array.from(inputs)),
    storage(4, written),
  ];
  await runShader(text, { bindings }, seed % 2 ? '-O0' : '-O2');
  for (const [actual, expected] of [
    [first, regions[0].bytes],
    [second, regions[1].bytes],
    [written, log],
  ] as const) {
    expect(expected.map((byte, at) => (byte === undefined ? byte : actual[at]))).toEqual(expected);
  }
});
