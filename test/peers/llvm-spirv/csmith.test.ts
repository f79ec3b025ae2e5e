/**
 * Random programs, compiled as OpenCL C, give the same checksum after a trip through SPIR-V.
 *
 * PASSMILL_CSMITH_PROGRAMS sets how many, and PASSMILL_CSMITH_SEED the first seed.
 */
import { expect, it } from 'vitest';
import { runPeer } from '../peers.ts';
import {
  compileOpencl,
  disassemble,
  hostRunner,
  readByPassmill,
  readByTranslator,
  scratchFolder,
  toSpirv,
} from './round-trip.ts';

const PROGRAMS = Number(process.env.PASSMILL_CSMITH_PROGRAMS ?? 3);
const FIRST_SEED = Number(process.env.PASSMILL_CSMITH_SEED ?? 1);

/** What csmith.h would give, without the C library. */
const PRELUDE = `#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
${[
  ['char', 8],
  ['short', 16],
  ['int', 32],
  ['long', 64],
]
  .map(
    ([type, bits]) => `typedef ${type} int${bits}_t; typedef unsigned ${type} uint${bits}_t;
#define INT${bits}_MAX ${2n ** BigInt(Number(bits) - 1) - 1n}
#define INT${bits}_MIN (-INT${bits}_MAX - 1)
#define UINT${bits}_MAX ${2n ** BigInt(bits) - 1n}${Number(bits) > 16 ? 'u' : ''}`,
  )
  .join('\n')}
#define INT_MAX INT32_MAX
#define STATIC static
#define UNDEFINED(value) (value)
#define FUNC_NAME(name) (safe_##name)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include "safe_math.h"
#define printf(...) 0
#define crc32_gentab()
#define platform_main_begin()
#define platform_main_end(sum, flag) return hash
#define transparent_crc(value, name, flag) (hash = hash * 31 + (uint32_t)(value) + (uint32_t)((uint64_t)(value) >> 32))
static uint32_t hash = 1;
`;

const DRIVER = `@format = constant [4 x i8] c"%x\\0A\\00"
declare i32 @printf(ptr, ...)
declare i32 @checksum()
define i32 @main() {
  %sum = call i32 @checksum()
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret i32 0
}`;

const folder = scratchFolder();

function program(seed: number): string {
  // csmith leaves a file in its working directory.
  const source = runPeer('env', ['-C', folder, 'csmith', '--seed', String(seed), '--no-argc']).toString();
  return (
    PRELUDE +
    source
      .replace('#include "csmith.h"', '')
      .replace('int main (void)', 'int checksum(void)')
      .replace(/(?<=[\dA-F]U?)LL\b/g, 'L')
  );
}

it('keeps the checksum, whichever reader takes the SPIR-V', { timeout: PROGRAMS * 120_000 }, async () => {
  const run = hostRunner(folder, DRIVER);
  const faults: string[] = [];
  for (let seed = FIRST_SEED, found = 0; found < PROGRAMS; seed++) {
    const source = program(seed);
    const compile = (level: string) =>
      compileOpencl(source, level, '-cl-std=CL2.0', '-cl-no-stdinc', '-I/usr/include/csmith', '-Wno-everything');
    let unoptimized: string, expected: string;
    try {
      unoptimized = compile('-O0');
      expected = run(unoptimized, 3);
    } catch (error) {
      // csmith's programs need not end, nor keep OpenCL's address spaces apart.
      if (/failed:\n$|non-overlapping address spaces|changes address space/.test(String(error))) continue;
      throw error;
    }
    // Packed bit fields can make integers wider than SPIR-V's.
    if (/\b(load|store) (volatile )?i(\d{3}|[7-9]\d)\b/.test(unoptimized)) continue;
    found++;
    for (const [level, ir] of Object.entries({ unoptimized, optimized: compile('-O2') })) {
      try {
        const spirv = await toSpirv(ir);
        expect(run(await readByPassmill(spirv))).toBe(expected);
        expect(run(disassemble(readByTranslator(spirv, folder)))).toBe(expected);
      } catch (error) {
        faults.push(`seed ${seed}, ${level}: ${String(error).slice(0, 400)}`);
      }
    }
  }
  expect(faults).toEqual([]);
});
