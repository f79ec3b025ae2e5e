/** The two runners, on programs that passmill has no part in. */
import { expect, test } from 'vitest';
import type { Image, Sampler } from './images.ts';
import { runOnLavapipe } from './lavapipe.ts';
import { runPeer, spirvTool } from './peers.ts';
import { PoclProgram } from './pocl.ts';

const SOURCE = `kernel void run(global float *out, read_only image2d_t in, write_only image2d_t copy, sampler_t sampler,
    float scale) {
  float4 texel = read_imagef(in, sampler, (float2)(1.0f, 0.5f));
  out[0] = texel.x * scale + 100;
  write_imagef(copy, (int2)(1, 0), texel);
}`;

const ASSEMBLY = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %bias SpecId 7
${['out', 'in', 'copy', 'sampler'].map((name, binding) => `OpDecorate %${name} DescriptorSet ${binding >> 1} OpDecorate %${name} Binding ${binding}`).join('\n')}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%float2 = OpTypeVector %float 2
%float4 = OpTypeVector %float 4
%int2 = OpTypeVector %int 2
%block = OpTypeStruct %float
%texture = OpTypeImage %float 2D 0 0 0 1 Unknown
%storage = OpTypeImage %float 2D 0 0 0 2 Rgba32f
%filter = OpTypeSampler
%sampled = OpTypeSampledImage %texture
%outType = OpTypePointer StorageBuffer %block
%pushType = OpTypePointer PushConstant %block
%outFloat = OpTypePointer StorageBuffer %float
%pushFloat = OpTypePointer PushConstant %float
%inType = OpTypePointer UniformConstant %texture
%copyType = OpTypePointer UniformConstant %storage
%samplerType = OpTypePointer UniformConstant %filter
%out = OpVariable %outType StorageBuffer
%push = OpVariable %pushType PushConstant
%in = OpVariable %inType UniformConstant
%copy = OpVariable %copyType UniformConstant
%sampler = OpVariable %samplerType UniformConstant
%i0 = OpConstant %int 0
%i1 = OpConstant %int 1
%f0 = OpConstant %float 0
%f1 = OpConstant %float 1
%half = OpConstant %float 0.5
%bias = OpSpecConstant %float 0
%from = OpConstantComposite %float2 %f1 %half
%to = OpConstantComposite %int2 %i1 %i0
%main = OpFunction %void None %signature
%entry = OpLabel
%1 = OpLoad %texture %in
%2 = OpLoad %filter %sampler
%3 = OpSampledImage %sampled %1 %2
%texel = OpImageSampleExplicitLod %float4 %3 %from Lod %f0
%x = OpCompositeExtract %float %texel 0
%4 = OpAccessChain %pushFloat %push %i0
%scale = OpLoad %float %4
%5 = OpFMul %float %x %scale
%6 = OpFAdd %float %5 %bias
%7 = OpAccessChain %outFloat %out %i0
OpStore %7 %6
%8 = OpLoad %storage %copy
OpImageWrite %8 %to %texel
OpReturn
OpFunctionEnd`;

const sampler: Sampler = { normalized: false, filter: 'linear', address: 'clamp-to-edge' };
const row = (...texels: number[]): Image => ({
  shape: '2d',
  format: 'rgba32f',
  width: 2,
  data: Float32Array.from(texels),
});

test('lavapipe binds buffers, images, samplers, push constants and specialization constants', () => {
  const [out, copy] = [new Float32Array(1), row(9, 9, 9, 9, 0, 0, 0, 0)];
  runOnLavapipe({
    spirv: runPeer(spirvTool('spirv-as'), ['--target-env', 'vulkan1.1', '-', '-o', '-'], ASSEMBLY),
    bindings: [
      { binding: 0, kind: 'storage-buffer', data: out },
      { binding: 1, kind: 'sampled-image', image: row(1, 2, 3, 4, 3, 4, 5, 6) },
      { set: 1, binding: 2, kind: 'storage-image', image: copy },
      { set: 1, binding: 3, kind: 'sampler', sampler },
    ],
    pushConstants: Float32Array.of(10),
    specConstants: { 7: Float32Array.of(100) },
  });
  expect([out, copy.data]).toEqual([Float32Array.of(120), Float32Array.of(9, 9, 9, 9, 2, 3, 4, 5)]);
});

test('PoCL binds buffers, images, samplers and plain data', () => {
  const [out, copy] = [new Float32Array(1), row(9, 9, 9, 9, 0, 0, 0, 0)];
  const images = [{ image: row(1, 2, 3, 4, 3, 4, 5, 6) }, { image: copy }];
  const args = [{ buffer: out }, ...images, { sampler }, { value: Float32Array.of(10) }];
  new PoclProgram(SOURCE).run({ kernel: 'run', args, global: [1] });
  expect([out, copy.data]).toEqual([Float32Array.of(120), Float32Array.of(9, 9, 9, 9, 2, 3, 4, 5)]);
});

test('PoCL reports a build error with its log', () => {
  expect(() => new PoclProgram('kernel void run() { missing(); }')).toThrow(/missing/);
});
