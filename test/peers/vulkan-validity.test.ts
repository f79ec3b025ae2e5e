/** Unusual input that Vulkan has no direct form for still gives a valid shader. */
import { test } from 'vitest';
import { runPeer, spirvTool } from './peers.ts';
import { bind, shader } from './shader-text.ts';
import { compileShader, llc } from './shaders.ts';

/** `P` is a pointer into a buffer, and `%c` a condition. The second text stands outside the function. */
const CASES: Record<string, readonly [body: string, rest?: string]> = {
  'a select of aggregates, one of them empty': [
    `%a = load { i32, [0 x float] }, P
    %s = select i1 %c, { i32, [0 x float] } %a, { i32, [0 x float] } zeroinitializer
    store { i32, [0 x float] } %s, P`,
  ],
  'booleans in memory': [
    `%v = load <4 x i1>, P
    %x = load i1, ptr addrspace(3) @flag
    %w = insertelement <4 x i1> %v, i1 %x, i32 1
    store <4 x i1> %w, P`,
    '@flag = addrspace(3) global i1 false',
  ],
  'orderings and scopes': [
    `fence syncscope("singlethread") release
    %x = cmpxchg P, i32 1, i32 2 seq_cst seq_cst
    %weak = cmpxchg P, i32 1, i32 2 monotonic acquire
    %y = atomicrmw xchg P, float 1.0 acq_rel
    store atomic i32 0, P seq_cst, align 4`,
  ],
  'odd integers and long vectors': [
    `%x = load i24, P
    %y = mul i24 %x, 3
    store i24 %y, P
    %long = load <16 x float>, P
    %e = extractelement <16 x float> %long, i32 %id
    store float %e, P`,
  ],
  'pointers in a struct and in a vector': [
    `%s = insertvalue { ptr addrspace(11), i32 } zeroinitializer, P, 0
    %q = extractvalue { ptr addrspace(11), i32 } %s, 0
    %v = getelementptr i32, ptr addrspace(11) %q, <2 x i32> <i32 0, i32 1>
    %r = extractelement <2 x ptr addrspace(11)> %v, i32 %id
    store i32 1, ptr addrspace(11) %r`,
  ],
  'a choice between a buffer and a variable that is made late': [
    `br label %late
    late: %own = alloca i32
    %flat = addrspacecast P to ptr
    %r = select i1 %c, ptr %own, ptr %flat
    store i32 1, ptr %r`,
  ],
  'a second variable for a built-in, and a lane of it that is chosen at run time': [
    `%lane = getelementptr i32, ptr addrspace(7) @input, i32 %id
    %v = load i32, ptr addrspace(7) %lane
    store i32 %v, P`,
    '@input = external addrspace(7) constant <3 x i32>, !spirv.Decorations !{!{i32 11, i32 28}}',
  ],
  'an entry point that calls another': [
    'call void @other()',
    'define void @other() "hlsl.shader"="compute" { ret void }',
  ],
};

test.each(Object.entries(CASES))('%s', async (_, [body, rest]) => {
  const start = `${bind('p', 0, 'i32', '%id')}\n%c = trunc i32 %id to i1`;
  await compileShader(shader(`${start}\n${body.replaceAll(/\bP\b/g, 'ptr addrspace(11) %p')}\nret void`, rest), '-O0');
});

test('a library that passes a pointer to an imported function', async () => {
  const library = `declare void @fill(ptr)
    define void @f() {
      %pair = alloca [2 x i32]
      call void @fill(ptr %pair)
      ret void
    }`;
  runPeer(spirvTool('spirv-val'), ['-'], await llc(library));
});

test.each(['1.0', '1.1', '1.2'])('a buffer in Vulkan %s', async (version) => {
  const text = shader(`${bind('p', 0, 'i16', '%id')}\nstore i16 1, ptr addrspace(11) %p\nret void`);
  const spirv = await llc(text, `-mtriple=spirv-unknown-vulkan${version}-compute`);
  runPeer(spirvTool('spirv-val'), ['--target-env', `vulkan${version}`, '-'], spirv);
});
