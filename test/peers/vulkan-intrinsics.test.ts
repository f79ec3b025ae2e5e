/** Each intrinsic gives valid SPIR-V, and on lavapipe the right answer. */
import { describe, expect, test } from 'vitest';
import { arithmeticIntrinsics } from '../../passes/vulkan/hlsl/arithmetic.ts';
import { THREAD_INTRINSICS } from '../../passes/vulkan/hlsl/threads.ts';
import { WAVE_INTRINSICS } from '../../passes/vulkan/hlsl/waves.ts';
import { runPeer, spirvTool } from './peers.ts';
import { bind, shader, withDeclarations } from './shader-text.ts';
import { compileShader, llc, runShader, storage } from './shaders.ts';

/** A call without `call` and `@llvm.`, and the lanes of its result for the thread with this index. */
type Row = readonly [call: string, expected: number | readonly number[] | ((id: number) => number | readonly number[])];

const f = (...lanes: number[]) =>
  `<${lanes.length} x float> <${lanes.map((lane) => `float ${lane.toFixed(3)}`).join(', ')}>`;
const ints = (type: string, ...lanes: number[]) =>
  `<${lanes.length} x ${type}> <${lanes.map((lane) => `${type} ${lane}`).join(', ')}>`;
const range = (length: number) => Array.from({ length }, (_, index) => index);
const SLOT = 4;

/** Runs all rows in one shader, and compares their results as doubles. */
async function check(rows: readonly Row[], { threads = 1, groups = 1, prelude = '', flags = ['-O0'] } = {}) {
  const lines = rows.flatMap(([call], at) => {
    const [, type, rest] = /^((?:afn )?(?:<.*?>|\S+)) (.*)$/.exec(call)!;
    const plain = type.replace('afn ', '');
    const doubles = plain.replace(/\w+(>?)$/, 'double$1');
    const conversion = /\bi1\b/.test(type)
      ? 'uitofp'
      : /\bi\d/.test(type)
        ? 'sitofp'
        : /double/.test(type)
          ? 'bitcast'
          : 'fpext';
    return [
      `%r${at} = call ${type} @llvm.${rest.replace(/^spv[^(]*/, `$&.row${at}`)}`,
      `%d${at} = ${conversion} ${plain} %r${at} to ${doubles}`,
      `%p${at} = getelementptr [${rows.length} x [${SLOT} x double]], ptr addrspace(11) %out, i32 %id, i32 ${at}`,
      `store ${doubles} %d${at}, ptr addrspace(11) %p${at}, align 8`,
    ];
  });
  const out = new Float64Array(threads * groups * rows.length * SLOT);
  const text = shader([bind('out', 0, 'double'), prelude, ...lines, 'ret void'].join('\n'), '', threads);
  await runShader(text, { bindings: [storage(0, out)], groups: [groups] }, ...flags);
  for (const id of range(threads * groups)) {
    rows.forEach(([call, expected], at) => {
      const lanes = [typeof expected === 'function' ? expected(id) : expected].flat();
      const actual = [...out.subarray((id * rows.length + at) * SLOT)].slice(0, lanes.length);
      const near = lanes.map((lane) => (Number.isFinite(lane) ? expect.closeTo(lane, 3) : lane));
      expect.soft(actual, `${call} in thread ${id}`).toEqual(near);
    });
  }
}

const DOTS: readonly Row[] = [
  [`i32 spv.sdot(${ints('i32', 1, -2, 3)}, ${ints('i32', 4, 5, 6)})`, 12],
  [`i16 spv.udot(${ints('i16', 1, 2)}, ${ints('i16', 4, 5)})`, 14],
  ['i32 spv.dot4add.i8packed(i32 100, i32 u0x01FF0203, i32 u0x04050607)', 132],
  ['i32 spv.dot4add.u8packed(i32 100, i32 u0x01FF0203, i32 u0x04050607)', 1412],
];

const ARITHMETIC: readonly Row[] = [
  ...DOTS,
  [`float spv.fdot(${f(1, 2, 3)}, ${f(4, 5, 6)})`, 32],
  ['float spv.fdot(float 2.0, float 3.0)', 6],
  [`i1 spv.all(${f(1, 0)})`, 0],
  [`i1 spv.all(${ints('i32', 1, 2)})`, 1],
  [`i1 spv.any(${ints('i1', 0, 1)})`, 1],
  ['i1 spv.any(i64 0)', 0],
  [`<3 x i32> spv.sign(${f(-2, 0, 3)})`, [-1, 0, 1]],
  ['i32 spv.sign(i16 -7)', -1],
  ['i1 spv.isinf(float 0x7FF0000000000000)', 1],
  [`<2 x i1> spv.isnan(<2 x float> <float 0x7FF8000000000000, float 1.0>)`, [1, 0]],
  [`<3 x float> spv.cross(${f(1, 0, 0)}, ${f(0, 1, 0)})`, [0, 0, 1]],
  ['float spv.degrees(float 1.0)', 57.29578],
  ['double spv.degrees(double 1.0)', 57.29578],
  ['float spv.radians(float 180.0)', Math.PI],
  [`float spv.distance(${f(1, 1)}, ${f(4, 5)})`, 5],
  [`float spv.length(${f(3, 4)})`, 5],
  [`<2 x float> spv.normalize(${f(3, 4)})`, [0.6, 0.8]],
  [`<2 x float> spv.faceforward(${f(1, 2)}, ${f(1, 0)}, ${f(1, 0)})`, [-1, -2]],
  [`<2 x float> spv.reflect(${f(1, -1)}, ${f(0, 1)})`, [1, 1]],
  [`<2 x float> spv.refract(${f(0, -1)}, ${f(0, 1)}, double 0.5)`, [0, -1]],
  ['float spv.frac(float -1.25)', 0.75],
  ['float spv.lerp(float 2.0, float 4.0, float 0.25)', 2.5],
  ['float spv.rsqrt(float 4.0)', 0.5],
  ['float spv.smoothstep(float 0.0, float 4.0, float 1.0)', 0.15625],
  [`<2 x float> spv.step(${f(1, 1)}, ${f(0, 2)})`, [0, 1]],
  [`<3 x float> spv.saturate(${f(-1, 0.5, 2)})`, [0, 0.5, 1]],
  ['half spv.nclamp(half 5.0, half 1.0, half 2.0)', 2],
  ['i32 spv.sclamp(i32 -5, i32 1, i32 2)', 1],
  ['i32 spv.uclamp(i32 -5, i32 1, i32 2)', 2],
  [`<3 x i32> spv.firstbituhigh(${ints('i32', 0, 5, -1)})`, [-1, 2, 31]],
  [`<3 x i32> spv.firstbituhigh(${ints('i64', 0, 5, 2 ** 40 + 1)})`, [-1, 2, 40]],
  [`<4 x i32> spv.firstbitshigh(${ints('i64', -1, -5, 2 ** 31, -(2 ** 40))})`, [-1, 2, 31, 39]],
  ['i32 spv.firstbitshigh(i16 -5)', 2],
  [`<3 x i32> spv.firstbitlow(${ints('i64', 0, 2 ** 40 + 4, 2 ** 40)})`, [-1, 2, 40]],
  ['<2 x float> spv.unpackhalf2x16(i32 %halves)', [1, 2]],
];

const UNARY = 'sin cos tan asin acos atan sinh cosh tanh exp log log2 log10 sqrt floor ceil trunc'.split(' ');
const GENERIC: readonly Row[] = [
  ...UNARY.map((name): Row => [`float ${name}.f32(float 0.75)`, Math[name as 'sin'](0.75)]),
  ['float exp2.f32(float 3.0)', 8],
  ['float exp10.f32(float 2.0)', 100],
  ['float atan2.f32(float 1.0, float -1.0)', 0.75 * Math.PI],
  ['double fabs.f64(double -2.5)', 2.5],
  [`<4 x float> round.v4f32(${f(0.5, 2.5, -2.5, 1.25)})`, [1, 3, -3, 1]],
  ['float round.f32(float 0x3FDFFFFFE0000000)', 0],
  [`<2 x float> roundeven.v2f32(${f(2.5, 3.5)})`, [2, 4]],
  ['float rint.f32(float 2.5)', 2],
  ['float nearbyint.f32(float 3.5)', 4],
  ['i32 lround.i32.f32(float -2.5)', -3],
  [`<4 x float> pow.v4f32(${f(-2, -2, 0, 0)}, ${f(2, 3, 0, -1)})`, [4, -8, 1, Infinity]],
  [`<2 x float> pow.v2f32(${f(-2, 4)}, ${f(0.5, 0.5)})`, [NaN, 2]],
  ['afn float pow.f32(float 2.0, float 5.0)', 32],
  [`<2 x float> powi.v2f32.i32(${f(-2, 3)}, i32 3)`, [-8, 27]],
  ['float ldexp.f32.i32(float 3.0, i32 4)', 48],
  ['float fma.f32(float 2.0, float 3.0, float 4.0)', 10],
  ['float fmuladd.f32(float 2.0, float 3.0, float 4.0)', 10],
  ['float copysign.f32(float 2.0, float -0.0)', -2],
  ['float minnum.f32(float 0x7FF8000000000000, float 1.0)', 1],
  ['float maxnum.f32(float 2.0, float 1.0)', 2],
  ['float minimum.f32(float 0x7FF8000000000000, float 1.0)', NaN],
  ['i32 abs.i32(i32 -3, i1 false)', 3],
  ['i16 smin.i16(i16 -3, i16 2)', -3],
  ['i24 smax.i24(i24 -3, i24 2)', 2],
  ['i32 umin.i32(i32 -3, i32 2)', 2],
  ['i64 umax.i64(i64 -3, i64 2)', -3],
  [`<2 x i32> ctlz.v2i32(${ints('i32', 0, 5)}, i1 false)`, [32, 29]],
  [`<2 x i32> cttz.v2i32(${ints('i32', 0, 8)}, i1 false)`, [32, 3]],
  ['i64 ctlz.i64(i64 5, i1 false)', 61],
  ['i64 ctpop.i64(i64 -1)', 64],
  ['i32 bitreverse.i32(i32 u0x80000000)', 1],
  ['i16 bitreverse.i16(i16 u0x4000)', 2],
  ['i32 bswap.i32(i32 u0x01000000)', 1],
  ['i32 fshl.i32(i32 1, i32 u0x80000000, i32 1)', 3],
  ['i8 uadd.sat.i8(i8 200, i8 100)', -1],
  [`float vector.reduce.fadd.v8f32(float 1.0, ${f(1, 2, 3, 4, 5, 6, 7, 8)})`, 37],
];

/** lavapipe's waves have 8 lanes. */
const WAVE = 8;
const startOf = (id: number) => id - (id % WAVE);
const WAVE_VALUES = `%lane = and i32 %id, 7
  %signed = sub i32 %lane, 3
  %real = sitofp i32 %signed to float
  %long = sext i32 %signed to i64
  %odd = trunc i32 %id to i1
  %true = icmp ult i32 %id, 99
  %other = sub i32 7, %lane
  %flags = insertelement <2 x i1> <i1 true, i1 true>, i1 %odd, i32 1
  %reals = insertelement <3 x float> <float 1.0, float 2.0, float 0.0>, float %real, i32 2
  %narrow = trunc i32 %signed to i12`;
const WAVES: readonly Row[] = [
  ['i32 spv.wave.readlane(i32 %id, i32 %other)', (id) => startOf(id) + 7 - (id % WAVE)],
  ['float spv.wave.readlane(float %real, i32 1)', -2],
  ['i64 spv.wave.readlane(i64 %long, i32 1)', -2],
  ['i1 spv.wave.readlane(i1 %odd, i32 %other)', (id) => 1 - (id % 2)],
  ['<2 x i1> spv.wave.readlane(<2 x i1> %flags, i32 %other)', (id) => [1, 1 - (id % 2)]],
  ['<3 x float> spv.wave.readlane(<3 x float> %reals, i32 7)', [1, 2, 4]],
  ['i1 spv.wave.all(i1 %odd)', 0],
  ['i1 spv.wave.all(i1 %true)', 1],
  ['i1 spv.wave.any(i1 %odd)', 1],
  ['<4 x i32> spv.wave.ballot(i1 %odd)', [0xaa, 0, 0, 0]],
  ['i32 spv.wave.active.countbits(i1 %odd)', 4],
  ['i1 spv.wave.is.first.lane()', (id) => Number(id % WAVE === 0)],
  ['i32 spv.wave.reduce.sum(i32 %id)', (id) => 28 + WAVE * startOf(id)],
  ['<3 x float> spv.wave.reduce.sum(<3 x float> %reals)', [8, 16, 4]],
  ['i32 spv.wave.reduce.max(i32 %signed)', 4],
  ['i12 spv.wave.reduce.max(i12 %narrow)', 4],
  ['float spv.wave.reduce.max(float %real)', 4],
  ['i32 spv.wave.reduce.min(i32 %signed)', -3],
  ['float spv.wave.reduce.min(float %real)', -3],
  ['i32 spv.wave.reduce.umax(i32 %signed)', -1],
  ['i32 spv.wave.reduce.umin(i32 %signed)', 0],
  ['<2 x i1> spv.wave.reduce.umin(<2 x i1> %flags)', [1, 0]],
];

/** For 2 groups of 16 threads. */
const THREADS: readonly Row[] = [
  ['i64 spv.thread.id(i32 0)', (id) => id],
  ['i32 spv.thread.id(i32 %id)', 0],
  ['i32 spv.thread.id.in.group(i32 0)', (id) => id % 16],
  ['i32 spv.flattened.thread.id.in.group()', (id) => id % 16],
  ['i32 spv.group.id(i32 0)', (id) => id >> 4],
  ['i32 spv.num.workgroups(i32 0)', 2],
  ['i32 spv.num.workgroups(i32 3)', 1],
  ['i32 spv.workgroup.size(i32 %id)', (id) => (id ? 1 : 16)],
  ['i32 spv.global.size(i32 0)', 32],
  ['i32 spv.global.offset(i32 0)', 0],
  ['i32 spv.subgroup.size()', WAVE],
  ['i32 spv.subgroup.max.size()', WAVE],
  ['i32 spv.wave.get.lane.count()', WAVE],
  ['i32 spv.num.subgroups()', 2],
  ['i32 spv.subgroup.id()', (id) => (id >> 3) % 2],
  ['i32 spv.subgroup.local.invocation.id()', (id) => id % WAVE],
];

const DERIVATIVES = ['ddx', 'ddy', 'ddx.coarse', 'ddy.coarse', 'ddx.fine', 'ddy.fine', 'fwidth'];
const BARRIER = 'group.memory.barrier.with.group.sync';

describe('on lavapipe', () => {
  test("HLSL's arithmetic", () => check(ARITHMETIC, { prelude: '%halves = add i32 %id, u0x40003C00' }));
  test('integer dot products as instructions', () => check(DOTS, { flags: ['-mtriple=spirv1.6-unknown-vulkan1.3'] }));
  test("LLVM's own intrinsics", () => check(GENERIC));
  test('wave operations', () => check(WAVES, { threads: 16, prelude: WAVE_VALUES }));
  test('thread and group ids', () => check(THREADS, { threads: 16, groups: 2 }));

  test('the barrier makes work-group memory visible', async () => {
    const body = `${bind('out', 0, 'i32', '%id')}
      %own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
      store i32 %id, ptr addrspace(3) %own
      call void @llvm.spv.${BARRIER}()
      %mirror = sub i32 31, %id
      %far = getelementptr i32, ptr addrspace(3) @shared, i32 %mirror
      %value = load i32, ptr addrspace(3) %far
      store i32 %value, ptr addrspace(11) %out
      ret void`;
    const out = new Int32Array(32);
    await runShader(shader(body, '@shared = addrspace(3) global [32 x i32] poison', 32), {
      bindings: [storage(0, out)],
    });
    expect([...out]).toEqual(range(32).reverse());
  });

  test('intrinsics that return two values', async () => {
    const body = `${bind('out', 0, 'float')}
      %parts = call { float, i16 } @llvm.frexp.f32.i16(float 12.0)
      %split = call { float, float } @llvm.modf.f32(float 2.25)
      %exponent = extractvalue { float, i16 } %parts, 1
      %power = sitofp i16 %exponent to float
      %all = insertvalue { float, { float, float } } poison, float %power, 0
      %both = insertvalue { float, { float, float } } %all, { float, float } %split, 1
      store { float, { float, float } } %both, ptr addrspace(11) %out
      ret void`;
    const out = new Float32Array(3);
    await runShader(shader(body, '', 1), { bindings: [storage(0, out)] });
    expect([...out]).toEqual([4, 0.25, 2]);
  });
});

test('what only pixel shaders can do is valid in a library, and refused in a compute shader', async () => {
  const calls = DERIVATIVES.map(
    (name, at) => `%r${at} = call <2 x half> @llvm.spv.${name}(<2 x half> zeroinitializer)`,
  );
  const body = `${calls.join('\n')}\ncall void @llvm.spv.discard()\nret void`;
  runPeer(spirvTool('spirv-val'), ['-'], await llc(withDeclarations(`define void @pixel() {\n${body}\n}`), '-O0'));
  await expect(compileShader(shader(body))).rejects.toThrow(/:4:\d+: error: .* cannot be used in a compute shader/);
});

test('every intrinsic in the tables is tested', () => {
  const called = [...ARITHMETIC, ...WAVES, ...THREADS].map(([call]) => /spv\.([\w.]+)/.exec(call)![1]);
  const known = Object.keys({ ...arithmeticIntrinsics(false), ...WAVE_INTRINSICS, ...THREAD_INTRINSICS });
  expect(new Set([...called, ...DERIVATIVES, BARRIER, 'discard'])).toEqual(new Set(known));
});
