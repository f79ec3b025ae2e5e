/** The builtins whose results are exact: on lavapipe, they give what they give on PoCL, bit for bit. */
import { describe, expect, test } from 'vitest';
import { ClspvProgram } from './clspv.ts';
import { runPeer, spirvTool } from './peers.ts';
import { type Launch, PoclProgram } from './pocl.ts';
import { random } from './random.ts';

const ITEMS = 512;
const INTEGERS = { char: 8, short: 16, int: 32, long: 64 };
const ALL_INTEGERS = Object.keys(INTEGERS).flatMap((type) => [type, `u${type}`]);
const MODES = ['_rte', '_rtz', '_rtp', '_rtn'];

/** Words whose every part is often at an end of its range. */
function words(seed: number) {
  const below = random(seed);
  const byte = () => [0, 0, 0xff, 0xff, 0x80, 0x7f, 1][below(11)] ?? below(256);
  return new BigInt64Array(Uint8Array.from({ length: 8 * 8 * ITEMS }, byte).buffer);
}

/** Normal numbers around the ranges of halves and integers, many of them ties. */
function reals() {
  const below = random(7);
  const edges = [0, -0, Infinity, -Infinity, 65504, 65520, -65519, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** 63, 2 ** 64];
  const real = () =>
    (below(2) ? -1 : 1) *
    (1 + below(2 ** [3, 11, 24, 30][below(4)]) / 2 ** [3, 11, 24, 30][below(4)]) *
    2 ** (below(80) - 28);
  return Float64Array.from({ length: ITEMS }, (_, at) => edges[at] ?? real());
}

interface Case {
  /** Declarations of `x`, `y` and `z` from the words `w` and the real `r`. */
  setup: string;
  /** Each is converted to `long`. */
  results: string[];
}

async function compare(cases: readonly Case[], ...flags: string[]) {
  const names = cases.flatMap(({ setup, results }) => results.map((result) => `${result} after ${setup}`));
  const blocks = cases.map(
    ({ setup, results }) => `{ ${setup}\n${results.map((result) => `*out++ = ${result};`).join('\n')} }`,
  );
  const source = `kernel void k(global long *out, global long *w, global double *reals) {
    size_t i = get_global_id(0);
    out += i * ${names.length};
    w += 8 * i;
    double r = reals[i];
    ${blocks.join('\n')}
  }`;
  const [wanted, found] = [new PoclProgram(source), await ClspvProgram.compile(source, ...flags)].map((program) => {
    const out = new BigInt64Array(ITEMS * names.length);
    program.run({
      kernel: 'k',
      args: [out, words(1), reals()].map((buffer) => ({ buffer })),
      global: [ITEMS],
      local: [8],
    });
    return out;
  });
  const wrong = new Map<string, string>();
  found.forEach((value, at) => {
    if (value !== wanted[at]) wrong.set(names[at % names.length], `${value} for ${wanted[at]}`);
  });
  expect(Object.fromEntries(wrong)).toEqual({});
}

const each = (names: string, args: string) => names.split(' ').map((name) => `${name}(${args})`);
const integers = (type: string) => `${type} x = w[0], y = w[1], z = w[2];`;

describe('as on PoCL', { timeout: 120_000 }, () => {
  test.each([[[]], [['-hack-mul-extended']]])('integer functions %s', (flags: string[]) =>
    compare(
      ALL_INTEGERS.map((type) => ({
        setup: integers(type),
        results: [
          ...each('abs clz popcount', 'x'),
          ...each('abs_diff add_sat sub_sat hadd rhadd min max mul_hi rotate', 'x, y'),
          ...each('mad_hi mad_sat bitselect select', 'x, y, z'),
          'clamp(x, min(y, z), max(y, z))',
          ...(type.endsWith('long') ? [] : [`upsample(x, (u${type.replace(/^u/, '')})y)`]),
        ],
      })),
      ...flags,
    ),
  );

  test('conversions of integers', () =>
    compare(
      ALL_INTEGERS.map((type) => ({
        setup: integers(type),
        results: [
          ...ALL_INTEGERS.map((to) => `convert_${to}_sat(x)`),
          ...MODES.flatMap((mode) => [`as_int(convert_float${mode}(x))`, `as_long(convert_double${mode}(x))`]),
        ],
      })),
    ));

  test('conversions of floats, and halves in memory', () =>
    compare(
      ['float', 'double'].map((type) => ({
        setup: `${type} x = r; ushort h[4];`,
        results: MODES.flatMap((mode) => [
          ...['char', 'ushort', 'int', 'uint'].map((to) => `convert_${to}_sat${mode}(x)`),
          `as_int(convert_float${mode}(x))`,
          `(vstore_half${mode}(x, 1, (half *)h), h[1])`,
          'as_int(vload_half(1, (half *)h))',
        ]),
      })),
    ));

  test('vectors', () =>
    compare([
      {
        setup: 'int8 x = vload8(0, (global int *)w), y = vload8(1, (global int *)w); uint4 m = as_uint4(y.hi);',
        results: [
          ...each('any all', 'x'),
          'all(x.s012)',
          'select(x, y, x).s6',
          'mul_hi(x, y).s7',
          'clamp(x, -5, 1000).s5',
          'shuffle(x, m).z',
          'shuffle2(x.lo, y.lo, m).y',
          'shuffle2(x, y, (uint2)(25, 3)).x',
          'vload3(1, (global short *)w).z',
        ],
      },
      {
        setup: 'float2 x = vload2(0, (global float *)w); float y = r;',
        results: [
          ...each('isnan isinf isfinite isnormal signbit', 'x.x'),
          ...each('isnan isinf isfinite isnormal signbit', 'x').map((call) => `${call}.y`),
          ...each('isnotequal isordered isunordered islessgreater', 'x.x, y'),
        ],
      },
    ]));

  test('copies of a work-group, barriers and atomics', async () => {
    const source = `kernel void k(global int *out, global int *in, global int *totals) {
      local int tile[40], sum;
      if (get_local_id(0) + get_local_id(1) == 0) sum = 0;
      event_t copied = async_work_group_strided_copy(tile, in + get_group_id(0), 40, 3, 0);
      wait_group_events(1, &copied);
      barrier(CLK_LOCAL_MEM_FENCE);
      int own = tile[get_local_id(0) + 4 * get_local_id(1)];
      atomic_add(&sum, own);
      atomic_min(totals, own);
      atomic_max((global uint *)totals + 1, own);
      atomic_inc(totals + 2);
      atomic_xchg((global float *)totals + 3, 2.5f);
      atomic_cmpxchg(totals + 4, 0, 9);
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[39] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
      copied = async_work_group_copy(out + 40 * get_group_id(0), tile, 40, 0);
      wait_group_events(1, &copied);
    }`;
    const [wanted, found] = [new PoclProgram(source), await ClspvProgram.compile(source)].map((program) => {
      const buffers = [
        new Int32Array(80),
        Int32Array.from({ length: 128 }, (_, at) => at * at - 99),
        new Int32Array(5),
      ];
      program.run({ kernel: 'k', args: buffers.map((buffer) => ({ buffer })), global: [8, 3], local: [4, 3] });
      return buffers;
    });
    expect(found).toEqual(wanted);
  });
});

/** For what PoCL lacks: eight work-items, each with `x` one more than its id. */
async function resultsOf(expressions: readonly string[], ...flags: string[]) {
  const stores = expressions.map((expression, at) => `out[${8 * at} + i] = ${expression};`);
  const source = `kernel void k(global int *out, global atomic_int *counter) {
    int i = get_local_id(0), x = i + 1, seen = 0;
    ${stores.join('\n')}
  }`;
  const out = new Int32Array(8 * expressions.length);
  const launch: Launch = {
    kernel: 'k',
    args: [{ buffer: out }, { buffer: new Int32Array(16) }],
    global: [8],
    local: [8],
  };
  (await ClspvProgram.compile(source, '-cl-std=CL2.0', ...flags)).run(launch);
  return Object.fromEntries(expressions.map((expression, at) => [expression, [...out.subarray(8 * at, 8 * at + 8)]]));
}

const IDS = [0, 1, 2, 3, 4, 5, 6, 7];

async function check(table: Record<string, (x: number) => number>, ...flags: string[]) {
  const wanted = Object.entries(table).map(([expression, of]) => [expression, IDS.map((id) => of(id + 1))]);
  expect(await resultsOf(Object.keys(table), ...flags)).toEqual(Object.fromEntries(wanted));
}

describe('as specified', { timeout: 60_000 }, () => {
  test('sub-groups', () =>
    check(
      {
        'sub_group_reduce_add(x)': () => 36,
        'sub_group_scan_inclusive_add(x)': (x) => (x * (x + 1)) / 2,
        'sub_group_reduce_min(-x)': () => -8,
        'sub_group_broadcast(x, 3)': () => 4,
        'sub_group_broadcast(x, get_local_size(0) - 2)': () => 7,
        'sub_group_all(x > 1)': () => 0,
        'sub_group_any(x > 7)': () => 1,
        'sub_group_ballot(x & 1).x': () => 0x55,
        'get_sub_group_lt_mask().x': (x) => 2 ** (x - 1) - 1,
      },
      '-spv-version=1.3',
    ));

  test('collectives of a work-group larger than one batch', async () => {
    const source = `kernel void k(global int8 *out) {
      int i = get_local_linear_id();
      out[i] = (int8)(work_group_reduce_add(i), work_group_scan_inclusive_add((float)i), work_group_scan_exclusive_min(-i),
        work_group_scan_exclusive_max((uint)i), work_group_broadcast(i, 3, 8), work_group_all(i), work_group_any(i == 77), 0);
    }`;
    const out = new Int32Array(8 * 90);
    const program = await ClspvProgram.compile(source, '-cl-std=CL2.0');
    program.run({ kernel: 'k', args: [{ buffer: out }], global: [10, 9], local: [10, 9] });
    const row = (i: number) => [4005, (i * (i + 1)) / 2, i ? 1 - i : 2 ** 31 - 1, Math.max(i - 1, 0), 83, 0, 1, 0];
    expect([...out]).toEqual(Array.from({ length: 90 }, (_, i) => row(i)).flat());
  });

  test('the atomics of OpenCL 2.0, and generic pointers', () =>
    check({
      '(atomic_store(counter + i, x), atomic_fetch_add(counter + i, 5), atomic_load(counter + i))': (x) => x + 5,
      'atomic_compare_exchange_strong(counter + i, &seen, 1) * 100 + seen': (x) => x + 5,
      'atomic_compare_exchange_weak(counter + i, &seen, 1) * 100 + atomic_exchange(counter + i, 0)': () => 101,
      'atomic_flag_test_and_set((atomic_flag *)counter + 8 + i)': () => 0,
      'atomic_flag_test_and_set_explicit((atomic_flag *)counter + 8 + i, x & 2)': () => 1,
      'get_fence((int *)out) + 10 * (to_local((int *)out) == 0)': () => 12,
    }));

  test.each(['1.0', '1.6'])('dot products and bit fields in SPIR-V %s', (version) =>
    check(
      {
        'dot((uchar4)(200, x, 0, 1), (char4)(-2, 3, 9, x))': (x) => 4 * x - 400,
        'dot_acc_sat_4x8packed_ss_int(0xff00007f, x, INT_MAX - 300)': (x) =>
          Math.min(2 ** 31 - 301 + 127 * x, 2 ** 31 - 1),
        'bitfield_extract_signed((short)0x0f50, x - 1, 4)': (x) => ((0x0f50 >> (x - 1)) << 28) >> 28,
        'bitfield_insert(-1, 0, 4, x - 1)': (x) => ~((2 ** (x - 1) - 1) << 4),
        'bit_reverse((uchar)(1 << i))': (x) => 256 >> x,
        'ctz(x << 3)': (x) => 3 + Math.log2(x & -x),
      },
      `-spv-version=${version}`,
      '-enable-feature-macros=__opencl_c_integer_dot_product_input_4x8bit,__opencl_c_integer_dot_product_input_4x8bit_packed',
    ),
  );

  test('halves that share a word, on a device without 16-bit storage', async () => {
    const source = 'kernel void k(global half *out) { vstore_half(1.0f + get_global_id(0), get_global_id(0), out); }';
    const program = await ClspvProgram.compile(source, '-no-16bit-storage=ssbo');
    expect(String(runPeer(spirvTool('spirv-dis'), ['-'], program.spirv))).not.toContain('16BitAccess');
    const out = new Uint16Array(4);
    program.run({ kernel: 'k', args: [{ buffer: out }], global: [4], local: [4] });
    expect([...out]).toEqual([0x3c00, 0x4000, 0x4200, 0x4400]);
  });

  test('lengths neither overflow nor vanish', () =>
    check({
      'round(length((float2)(3, 4) * (x * 0x1p100f)) * 0x1p-100f)': (x) => 5 * x,
      'round(distance((float3)(1, 2, 2) * (x * 0x1p-100f), (float3)0) * 0x1p100f)': (x) => 3 * x,
      'round(normalize((float4)(0, 3, 0, -4) * (x * 0x1p120f)).w * 1000)': () => -800,
      'round(normalize((float2)(x, -INFINITY)).y * 1000)': () => -1000,
      'as_int(normalize((float2)(x >> 4)).x) | as_int(fast_normalize((float2)(x >> 4)).x)': () => 0,
      'round(degrees((double)x * M_PI))': (x) => 180 * x,
      'cross((float4)(x, 0, 0, 7), (float4)(0, 2, 0, 7)).z': (x) => 2 * x,
    }));
});
