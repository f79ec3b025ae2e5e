/** Shaders that reach buffers, texel buffers and constants give the right results on lavapipe. */
import { describe, expect, test } from 'vitest';
import type { Binding } from './lavapipe.ts';
import { runPeer } from './peers.ts';
import { bind, bufferType, shader, TRIPLE } from './shader-text.ts';
import { runShader, storage } from './shaders.ts';

const range = (length: number) => Array.from({ length }, (_, index) => index);

const PRELUDE = `typedef float float4 __attribute__((ext_vector_type(4)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef unsigned uint3 __attribute__((ext_vector_type(3)));
#define MAIN [numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID)
`;

const fromHlsl = (source: string, level: string) =>
  runPeer(
    'clang-22',
    ['-x', 'hlsl', '-target', TRIPLE, '-nostdinc', level, '-S', '-emit-llvm', '-o', '-', '-'],
    PRELUDE + source,
  ).toString();

describe.each(['-O0', '-O2'])('HLSL at %s', (level) => {
  test('structured buffers, constant buffers, push constants and specialization constants', async () => {
    const source = `struct Item { float weight; float3 place; int parts[3]; };
      hlsl::RWStructuredBuffer<Item> items : register(u1);
      hlsl::StructuredBuffer<float> extra;
      cbuffer Settings : register(b2) { float scale; float3 shift; float table[4]; float last; };
      struct Push { int skip; float bias; };
      [[vk::push_constant]] Push push;
      [[vk::constant_id(3)]] const int chosen = 5;
      void grow(inout float x) { x = x * scale + push.bias; }
      MAIN {
        Item item = items[id.x];
        grow(item.weight);
        item.place += shift;
        item.parts[id.x % 3] = chosen + (int)(table[id.x] + last + extra[1]);
        items[id.x] = item;
      }`;
    const items = Float32Array.from(range(4).flatMap((id) => [id, 1, 2, 3, 0, 0, 0, 0]));
    const settings = new Float32Array(24);
    settings.set([10, 0, 0, 0, 4, 5, 6]);
    range(4).forEach((at) => (settings[8 + 4 * at] = 100 * at));
    settings[21] = 1000;
    const uniform: Binding = { binding: 2, kind: 'uniform-buffer', data: settings };
    const bindings = [storage(0, Float32Array.of(0, 20)), storage(1, items), uniform];
    const job = { bindings, pushConstants: Float32Array.of(0, 0.5), specConstants: { 3: 7 } };
    await runShader(fromHlsl(source, level), job, level);
    for (const id of range(4)) {
      expect([...items.subarray(8 * id, 8 * id + 4)]).toEqual([10 * id + 0.5, 5, 7, 9]);
      expect([...new Int32Array(items.buffer, 32 * id + 20, 3)]).toEqual([0, 0, 0].with(id % 3, 1027 + 100 * id));
    }
  });

  test('texel buffers, counters and sizes', async () => {
    const source = `hlsl::RWBuffer<float4> colours[2] : register(u0);
      hlsl::Buffer<int> offsets : register(t1);
      hlsl::RWStructuredBuffer<int> list : register(u2);
      MAIN {
        colours[1][id.x].y = colours[0][id.x].w;
        unsigned size;
        offsets.GetDimensions(size);
        if (id.x & 1) list[list.IncrementCounter()] = offsets[id.x] + (int)size;
      }`;
    const [from, to] = [Float32Array.from(range(16)), new Float32Array(16).fill(-1)];
    const [list, counter] = [new Int32Array(4), Int32Array.of(1)];
    const bindings: Binding[] = [
      ...[from, to].map((data) => ({ binding: 0, kind: 'storage-texel-buffer', format: 'rgba32f', data }) as const),
      { binding: 1, kind: 'uniform-texel-buffer', format: 'r32i', data: Int32Array.of(0, -10, 0, -30, 0) },
      storage(2, list),
      storage(3, counter),
    ];
    await runShader(fromHlsl(source, level), { bindings }, level);
    expect([...to]).toEqual(range(4).flatMap((id) => [-1, 4 * id + 3, -1, -1]));
    expect([[...list.toSorted()], [...counter]]).toEqual([[-25, -5, 0, 0], [3]]);
  });
});

test('a store goes to one of two buffers, chosen by each thread', async () => {
  const body = `${bind('low', 0, 'i32', '%id')}
    ${bind('high', 1, 'i32', '%id')}
    %first = icmp ult i32 %id, 4
    %chosen = select i1 %first, ptr addrspace(11) %low, ptr addrspace(11) %high
    store i32 %id, ptr addrspace(11) %chosen
    ret void`;
  const [low, high] = [new Int32Array(8).fill(-1), new Int32Array(8).fill(-1)];
  await runShader(shader(body), { bindings: [storage(0, low), storage(1, high)] });
  expect([...low, ...high]).toEqual([0, 1, 2, 3, -1, -1, -1, -1, -1, -1, -1, -1, 4, 5, 6, 7]);
});

test('a loop swaps the handles of an array of buffers, and walks a pointer to the end of one', async () => {
  const type = bufferType('i32');
  const handle = (index: number) =>
    `call ${type} @llvm.spv.resource.handlefromimplicitbinding.array(i32 0, i32 0, i32 2, i32 ${index}, ptr null)`;
  const body = `%a = ${handle(0)}
    %b = ${handle(1)}
    br label %round
  round:
    %from = phi ${type} [ %a, %entry ], [ %to, %swap ]
    %to = phi ${type} [ %b, %entry ], [ %from, %swap ]
    %n = phi i32 [ 1, %entry ], [ %more, %swap ]
    %size = call i32 @llvm.spv.resource.getdimensions.x.array(${type} %from)
    %source = call ptr addrspace(11) @llvm.spv.resource.getpointer.array(${type} %from, i32 0)
    %target = call ptr addrspace(11) @llvm.spv.resource.getpointer.array(${type} %to, i32 0)
    %end = getelementptr i32, ptr addrspace(11) %source, i32 %size
    br label %walk
  walk:
    %p = phi ptr addrspace(11) [ %source, %round ], [ %p.next, %walk ]
    %q = phi ptr addrspace(11) [ %target, %round ], [ %q.next, %walk ]
    %value = load i32, ptr addrspace(11) %p
    %twice = shl i32 %value, 1
    store i32 %twice, ptr addrspace(11) %q
    %p.next = getelementptr i8, ptr addrspace(11) %p, i64 4
    %q.next = getelementptr i8, ptr addrspace(11) %q, i64 4
    %inside = icmp ult ptr addrspace(11) %p.next, %end
    br i1 %inside, label %walk, label %swap
  swap:
    %more = add i32 %n, 1
    %again = icmp ult i32 %n, 3
    br i1 %again, label %round, label %done
  done:
    ret void`;
  const [a, b] = [Int32Array.of(1, 2, 3), new Int32Array(3)];
  await runShader(shader(body, '', 1), { bindings: [storage(0, a), storage(0, b)] });
  expect([...a, ...b]).toEqual([4, 8, 12, 8, 16, 24]);
});

test('atomics on floats and on private memory, beside stores of single bytes from other threads', async () => {
  const body = `${bind('out', 0, 'float')}
    %own = alloca i32
    store i32 1, ptr %own
    %old = atomicrmw add ptr %own, i32 %id seq_cst
    %sum = load i32, ptr %own
    %real = uitofp i32 %sum to float
    %seen = atomicrmw fadd ptr addrspace(11) %out, float %real seq_cst
    %byte = trunc i32 %sum to i8
    %place = getelementptr [4 x i8], ptr addrspace(11) %out, i32 1, i32 %id
    store i8 %byte, ptr addrspace(11) %place
    ret void`;
  const out = new Float32Array(3);
  await runShader(shader(body), { bindings: [storage(0, out)] });
  expect([out[0], ...new Uint8Array(out.buffer, 4)]).toEqual([36, 1, 2, 3, 4, 5, 6, 7, 8]);
});

test('typed buffer intrinsics, and a table of pointers to constants', async () => {
  const image = 'target("spirv.Image", i32, 5, 2, 0, 0, 2, 30)';
  const body = `%image = call ${image} @llvm.spv.resource.handlefrombinding.image(i32 0, i32 0, i32 1, i32 0, ptr null)
    %slot = getelementptr ptr, ptr @rows, i32 %id
    %row = load ptr, ptr %slot
    %pair = load <2 x i32>, ptr %row, align 2
    %wide = shufflevector <2 x i32> %pair, <2 x i32> poison, <4 x i32> <i32 0, i32 1, i32 1, i32 0>
    %old = call <4 x i32> @llvm.spv.resource.load.typedbuffer.image(${image} %image, i32 %id)
    %new = add <4 x i32> %old, %wide
    call void @llvm.spv.resource.store.typedbuffer.image(${image} %image, i32 %id, <4 x i32> %new)
    ret void`;
  const tables = `@words = constant [3 x i32] [i32 1, i32 2, i32 3]
    @halves = constant [4 x i16] [i16 4, i16 0, i16 5, i16 0]
    @rows = constant [2 x ptr] [ptr getelementptr (i8, ptr @words, i64 4), ptr @halves]`;
  const data = new Uint32Array(8).fill(10);
  await runShader(shader(body, tables, 2), {
    bindings: [{ binding: 0, kind: 'storage-texel-buffer', format: 'rgba32ui', data }],
  });
  expect([...data]).toEqual([12, 13, 13, 12, 14, 15, 15, 14]);
});
