/** Random C programs pass sampled images around. Resolved, they must compute what they did with real getters. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { optimize } from '../../index.ts';
import { runPeer } from './peers.ts';

const PROGRAMS = Number(process.env.PASSMILL_SEEDS ?? 12);

const PRELUDE = `
typedef void *H;
__attribute__((const)) H __spirv_SampledImage(H, H), __translate_sampler_initializer(int);
__attribute__((const)) long __builtin_IB_get_image(H), __builtin_IB_get_sampler(H);
int printf(const char *, ...);
#define HELPER __attribute__((noinline)) static
#define USE(p) (sum = sum * 31 + __builtin_IB_get_image(p) * 7 + __builtin_IB_get_sampler(p))
typedef struct { int tag; H pair; } Small;
typedef struct { float weight; H pairs[3]; H sampler; } Large;
static unsigned long sum;
`;

/** Each program has its own helpers, whose call sites disagree. */
const helpers = (id: number) => `
HELPER void use${id}(H p) { USE(p); }
HELPER H pick${id}(int c, H a, H b) { return c ? a : b; }
HELPER H make${id}(long image, H sampler) { return __spirv_SampledImage((H)image, sampler); }
HELPER H swap${id}(int n, H a, H b) { if (!n) return a; H r = swap${id}(n - 1, b, a); USE(r); return r; }
HELPER Small wrap${id}(H p) { return (Small){ 1, p }; }
HELPER Large rotate${id}(Large l) { return (Large){ 0, { l.pairs[1], l.pairs[2], l.pairs[0] }, l.sampler }; }
HELPER void peek${id}(const Large *l) { USE(l->pairs[1]); }
HELPER void poke${id}(Large *l, int c, H p) { if (c) l->pairs[2] = p; }`;

const bit = fc.nat(7).map((shift) => `((x >> ${shift}) & 1)`);
const index = fc.oneof(
  fc.nat(2).map(String),
  fc.nat(5).map((shift) => `(x >> ${shift}) % 3`),
);
const variable = fc.oneof(
  fc.constantFrom('a', 'b', 'small.pair'),
  index.map((at) => `large.pairs[${at}]`),
);
const sampler = fc.oneof(
  fc.constantFrom('s', 'given', 'large.sampler'),
  fc.integer({ min: 16, max: 40 }).map((bits) => `__translate_sampler_initializer(${bits})`),
);
const fill = (template: string, ...parts: fc.Arbitrary<unknown>[]) =>
  fc.tuple(...parts).map((values) => template.replace(/\$(\d)/g, (_, at) => String(values[at])));

const { body } = fc.letrec<Record<'pair' | 'statement' | 'body', string>>((tie) => ({
  pair: fc.oneof(
    { maxDepth: 2 },
    variable,
    fill('__spirv_SampledImage((H)$0L, $1)', fc.nat(999), sampler),
    fill('make#($0, $1)', fc.nat(999), sampler),
    fill('($0 ? $1 : $2)', bit, tie('pair'), tie('pair')),
    fill('pick#($0, $1, $2)', bit, tie('pair'), tie('pair')),
    fill('swap#(x % 3, $0, $1)', variable, variable),
  ),
  statement: fc.oneof(
    { maxDepth: 3 },
    fill('$0 = $1;', variable, tie('pair')),
    fill('{ H p = $0; USE(p); }', tie('pair')),
    fill('use#($0);', tie('pair')),
    fill('s = $0 ? $1 : $2;', bit, sampler, sampler),
    fill('large.sampler = $0;', sampler),
    fill('small = wrap#($0);', tie('pair')),
    fill('poke#(&large, $0, $1);', bit, tie('pair')),
    fc.constantFrom('large = rotate#(large);', 'peek#(&large);', '{ Large copy = large; USE(copy.pairs[2]); }'),
    fill('if ($0) { $1 } else { $2 }', bit, tie('body'), tie('body')),
    fill('for (int i = x % 3; i; i--) { $0 x = x * 5 + 1; }', tie('body')),
  ),
  body: fc.array(tie('statement'), { minLength: 1, maxLength: 5 }).map((statements) => statements.join('\n')),
}));

function source(bodies: readonly string[]) {
  const programs = bodies.map(
    (statements, id) => `${helpers(id)}
    HELPER void program${id}(unsigned x, H given) {
      H s = given, a = __spirv_SampledImage((H)1, s), b = __spirv_SampledImage((H)2, __translate_sampler_initializer(17));
      Small small = { 0, b };
      Large large = { 0, { a, b, a }, s };
      ${statements.replaceAll('#', String(id))}
      USE(a); USE(b); USE(small.pair); USE(large.pairs[x % 3]);
    }`,
  );
  const runs = bodies.map(
    (_, id) =>
      `for (unsigned x = 0; x < 256; x++) program${id}(x, (H)(64L + x)); printf("${id} %lu\\n", sum); sum = 0;`,
  );
  return `${PRELUDE}${programs.join('\n')}\nint main(void) { ${runs.join('\n')} }`;
}

const REAL_RUNTIME = `
void *__spirv_SampledImage(void *image, void *sampler) { return (void *)((long)image << 16 | (long)sampler); }
void *__translate_sampler_initializer(int bits) { return (void *)(long)bits; }
long __builtin_IB_get_image(void *pair) { return (long)pair >> 16; }
long __builtin_IB_get_sampler(void *pair) { return (long)pair & 0xffff; }`;

/** It has no getters, and its other results are never right. */
const USELESS_RUNTIME = `
void *__spirv_SampledImage(void *image, void *sampler) { return (void *)0xbad0; }
void *__translate_sampler_initializer(int bits) { return (void *)0xbad1; }`;

const folder = mkdtempSync(join(tmpdir(), 'passmill-tracing-'));
afterAll(() => rmSync(folder, { recursive: true }));

const compile = (text: string, ...flags: string[]) =>
  runPeer('clang-22', ['-xc', '-S', '-emit-llvm', '-o-', '-', ...flags], text).toString();

function execute(ir: string, runtime: string) {
  const path = join(folder, 'runtime.ll');
  writeFileSync(path, compile(runtime));
  return runPeer('lli-22', ['-O0', `--extra-module=${path}`], ir).toString();
}

test.each(['-O0', '-O1', '-O2'])(
  'getters resolve to what they returned, at %s',
  { timeout: 60_000 + PROGRAMS * 500 },
  async (level) => {
    const ir = compile(source(fc.sample(body, { seed: 5, numRuns: PROGRAMS })), level);
    const { text } = await optimize(ir, { passes: 'igc-image-sampler-resolution' }).catch((error) =>
      expect.fail(error.message),
    );
    const expected = execute(ir, REAL_RUNTIME);
    expect(expected.trim().split('\n')).toHaveLength(PROGRAMS);
    expect(execute(text, USELESS_RUNTIME)).toBe(expected);
  },
);
