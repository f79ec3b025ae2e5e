/** Kernels that are bound through their reflection give on lavapipe what their source gives on PoCL. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ClspvProgram, passmill, writtenBy } from './clspv.ts';
import type { Image, Sampler } from './images.ts';
import { type KernelArgument, type Launch, PoclProgram } from './pocl.ts';

const ints = (...values: number[]) => ({ value: Int32Array.from(values) });
const counting = (length: number) => Float32Array.from({ length }, (_, at) => at + 1);
const picture = (shape: Image['shape'], size: Partial<Image>, format: Image['format'] = 'rgba32f') => ({
  image: {
    shape,
    format,
    width: 4,
    ...size,
    data: format === 'rgba32f' ? counting(256) : Int32Array.from(counting(256), (x) => x - 99),
  },
});

const SOURCE = `
  typedef struct { char tag; float4 gain; short steps[3]; } Settings;
  constant float weights[2][3] = { { 1, 2, 3 }, { 5, 8, 13 } };
  constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

  kernel void data(char c, global float *out, Settings s, long big, constant float4 *table, float3 v, ushort2 pair) {
    size_t i = get_global_id(0);
    s.steps[0] = 21;
    out[i] = c + s.tag + s.gain.z * s.steps[i % 3] + (big >> 32) + table[i].y * v.z + pair.y + weights[i & 1][i % 3];
  }
  kernel void items(global uint *out, local uint *tile, local uint2 *pairs, uint dimension) {
    uint here = get_local_id(0) + get_local_size(0) * get_local_id(1);
    tile[here] = get_global_id(dimension) + 100 * get_group_id(1);
    pairs[here] = (uint2)(get_global_size(0), get_num_groups(dimension));
    uint at = get_global_id(0) - get_global_offset(0) + 4 * (get_global_id(1) - get_global_offset(1));
    out[at] = tile[here] + 1000 * pairs[here].x + 10000 * pairs[here].y + 100000 * get_work_dim();
  }
  kernel void points(global float3 *p, global uchar4 *bytes) {
    size_t i = get_global_id(0);
    p[i].xyz = p[i].zxy * p[i] + 1;
    char4 c = as_char4(bytes[i]);
    bytes[i] = as_uchar4((char4)(c.x / 3, c.y >> 2, c.z < c.w, (char)(c.w * 7) % 5));
  }
  kernel void images(global float4 *out, image2d_t a, image2d_t b, write_only image2d_t copy, image3d_t volume,
                     image2d_array_t layers, sampler_t given) {
    int i = get_global_id(0);
    write_imagei(copy, (int2)(i, 1), read_imagei(b, nearest, (int2)(i + 2, -1)) + get_image_channel_data_type(b));
    out[5 * i] = read_imagef(a, (int2)(i, 1)) + get_image_height(a) + get_image_channel_order(a);
    out[5 * i + 1] = read_imagef(volume, nearest, (int4)(i, 1, 2, 0)) + get_image_dim(volume).z;
    out[5 * i + 2] = read_imagef(volume, given, (float4)(i * 0.25f + 0.125f, 0.75f, 0.875f, 0));
    out[5 * i + 3] = read_imagef(layers, nearest, (float4)(i + 0.5f, 1.5f, 2, 0)) + get_image_array_size(layers);
    out[5 * i + 4] = read_imagef(a, given, (float2)(i * 0.25f + 0.125f, 0.75f));
  }`;

function settings() {
  const bytes = new DataView(new ArrayBuffer(48));
  bytes.setInt8(0, -5);
  bytes.setFloat32(24, 1.5, true);
  [7, -9, 11].forEach((step, at) => bytes.setInt16(32 + 2 * at, step, true));
  return { value: bytes };
}

const data = (): Launch => ({
  kernel: 'data',
  global: [6],
  args: [
    { value: Int8Array.of(-3) },
    { buffer: new Float32Array(6) },
    settings(),
    ints(1, 40),
    { buffer: counting(4 * 4096) },
    { value: counting(4) },
    { value: Uint16Array.of(1, 40000) },
  ],
});
const items = (dimension: number, offset?: number[]) => (): Launch => ({
  kernel: 'items',
  global: [4, 6],
  local: [2, 3],
  offset,
  args: [{ buffer: new Uint32Array(24) }, { local: 24 }, { local: 48 }, ints(dimension)],
});
const points = (): Launch => ({
  kernel: 'points',
  global: [4],
  args: [
    { buffer: counting(16).map((x, at) => (at % 4 === 3 ? 0 : x)) },
    { buffer: Uint8Array.from(counting(16), (x) => x * 37) },
  ],
});
const images = (sampler: Omit<Sampler, 'address'>) => (): Launch => ({
  kernel: 'images',
  global: [4],
  args: [
    { buffer: new Float32Array(80) },
    picture('2d', { height: 2 }),
    picture('2d', { height: 2 }, 'rgba32i'),
    picture('2d', { height: 2 }, 'rgba32i'),
    picture('3d', { height: 2, depth: 4 }),
    picture('2d-array', { height: 2, layers: 3 }),
    { sampler: { ...sampler, address: 'clamp-to-edge' } },
  ] as KernelArgument[],
});

describe('against PoCL', () => {
  const reference = new PoclProgram(SOURCE);
  const imageLaunches = [true, false].flatMap((normalized) =>
    (['nearest', 'linear'] as const).map((filter) => images({ normalized, filter })),
  );
  /** The spare lane of a vector of three may hold anything. */
  const results = (launch: Launch) =>
    writtenBy(launch).map((numbers, at) =>
      [...numbers].filter((_, lane) => launch.kernel !== 'points' || at || lane % 4 < 3),
    );

  test.each([
    ['', [data, items(1), items(2), points, ...imageLaunches]],
    ['--clang=clang-15', [data, items(0), points, imageLaunches[2]]],
    ['-O0 -arch=spirv64 -pod-ubo -constant-args-ubo -vec3-to-vec4 -global-offset', [data, items(0, [5, 7]), points]],
    ['-O3 -cluster-pod-kernel-args=0 -module-constants-in-storage-buffer -spv-version=1.6', [data, imageLaunches[2]]],
    [
      '-cl-std=CL3.0 -global-offset -no-8bit-storage=pushconstant -distinct-kernel-descriptor-sets',
      [data, items(1, [5, 7]), imageLaunches[3]],
    ],
    ['-int8=0 -hack-undef -hack-phis -hack-inserts', [data, points]],
  ])('with the flags "%s"', async (flags, launches) => {
    const program = await ClspvProgram.compile(SOURCE, ...flags.split(' ').filter(Boolean));
    for (const make of launches) {
      const [expected, actual] = [make(), make()];
      reference.run(expected);
      program.run(actual);
      expect(results(expected)).not.toEqual(results(make()));
      expect(results(actual), expected.kernel).toEqual(results(expected));
    }
  });
});

test('printf writes whole records, and none past the end of its buffer', async () => {
  const source = `kernel void k(global int *result) {
    result[get_global_id(0)] = printf("%s %v3hld %f", get_global_id(0) ? "some" : "none", (int3)(1, 2, 3), 0.5f);
  }`;
  const program = await ClspvProgram.compile(source, '-enable-printf', '-printf-buffer-size=64');
  const infos = program.reflection.filter(({ name }) => name === 'PrintfInfo').map(({ operands }) => operands);
  expect(infos).toEqual([
    [0, '%s %v3hld %f', 4, 16, 8],
    [1, 'some'],
    [2, 'none'],
  ]);
  const result = new Int32Array(2);
  const words = program.run({ kernel: 'k', global: [2], local: [2], args: [{ buffer: result }] })!;
  expect([...result].sort()).toEqual([-1, 0]);
  expect([...words.subarray(0, 8)]).toEqual([0, result[0] ? 1 : 2, 1, 2, 3, 0, 0, 0x3fe00000]);
});

describe('the reported faults', () => {
  const compile = (name: string) =>
    ClspvProgram.compile(readFileSync(join('..', 'shared', 'cases', 'reports', name), 'utf8'));

  test('IR from the newest clang', async () => {
    const out = new Int32Array(3);
    (await compile('newer-producer.cl')).run({
      kernel: 'affine',
      global: [3],
      args: [{ buffer: out }, { buffer: Int32Array.of(1, -2, 5) }],
    });
    expect([...out]).toEqual([4, -5, 16]);
  });

  test.each([
    [0, [1, 5]],
    [2, [1 + 17 + 33, 5 + 21 + 37]],
  ])('a sampler in and after a loop of %i rounds', async (rows, sums) => {
    const out = new Float32Array(2);
    (await compile('sampler-after-loop.cl')).run({
      kernel: 'column_sum',
      global: [2],
      args: [{ buffer: out }, picture('2d', { height: 3 }), ints(rows)],
    });
    expect([...out]).toEqual(sums);
  });

  test('a volume in texel coordinates', async () => {
    const out = new Float32Array(16);
    const sampler = { normalized: false, filter: 'nearest', address: 'clamp-to-edge' } as const;
    (await compile('volume-texel-coords.cl')).run({
      kernel: 'probe',
      global: [2],
      args: [{ buffer: out }, picture('3d', { height: 3, depth: 3 }), { sampler }],
    });
    expect([...out].filter((_, at) => at % 4 === 0)).toEqual([113, 113, 117, 117]);
  });
});

describe('the front end', () => {
  const folder = mkdtempSync(join(tmpdir(), 'passmill-clspv-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const file = (name: string, text: string) => (writeFileSync(join(folder, name), text), join(folder, name));

  test('errors of clang and of the passes name the source line, and leave the output alone', async () => {
    const output = file('kept.spv', 'kept');
    const run = (text: string) => passmill(['clspv', file('bad.cl', text), '-o', output]);
    expect(await run('kernel void k() {\n  oops;\n}')).toMatchObject({
      status: 1,
      errors: expect.stringContaining("bad.cl:2:3: error: use of undeclared identifier 'oops'"),
    });
    const recursive = 'int f(int n) {\n  return n ? f(n - 1) * n : 1;\n}\nkernel void k(global int *p) { *p = f(*p); }';
    expect(await run(recursive)).toMatchObject({
      status: 1,
      errors: expect.stringContaining('bad.cl:2:14: error: recursion'),
    });
    expect(readFileSync(output, 'utf8')).toBe('kept');
  });

  test('links several inputs, with headers and macros, however the files were saved', async () => {
    file('scale.h', '#define SCALE 3');
    const first = file(
      'größe 1.cl',
      '\ufeffint scaled(int);\r\nkernel void k(global int *p) { *p = scaled(*p) + VULKAN; }',
    );
    const second = file('second.cl', '#include <scale.h>\nint scaled(int x) { return x * SCALE + BIAS; }');
    const { output, errors } = await passmill(['clspv', first, second, '-I', folder, '-DBIAS=4', '-o', '-']);
    expect(errors).toBe('');
    const value = Int32Array.of(2);
    new ClspvProgram(output).run({ kernel: 'k', global: [1], args: [{ buffer: value }] });
    expect(value[0]).toBe(110);
  });

  test('with --out-dir a bad input does not stop the others', async () => {
    const inputs = ['one', 'two', 'three'].map((name) =>
      file(`${name}.cl`, `kernel void ${name}() { ${name === 'two' ? 'oops;' : ''} }`),
    );
    const { status, errors } = await passmill(['clspv', ...inputs, '--out-dir', join(folder, 'out')]);
    expect([status, errors.match(/error: use of/g)]).toEqual([1, ['error: use of']]);
    for (const name of ['one', 'three'])
      expect(
        new ClspvProgram(readFileSync(join(folder, 'out', `${name}.spv`))).reflection.find(
          (each) => each.name === 'Kernel',
        )!.operands[1],
      ).toBe(name);
  });
});
