; RUN: passmill -passes=amdgpu-upgrade-intrinsics -S %s | FileCheck %s --implicit-check-not=llvm.SI

; Padding is no coordinate, and the casts that packed the address are gone.
; CHECK-LABEL: @packed(
; CHECK-NEXT: %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %s, float %t, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
; CHECK-NEXT: ret <4 x float> %texel
define <4 x float> @packed(<8 x i32> %image, <4 x i32> %sampler, float %s, float %t, float %lod) {
  %s.bits = bitcast float %s to i32
  %t.bits = bitcast float %t to i32
  %lod.bits = bitcast float %lod to i32
  %a = insertelement <4 x i32> undef, i32 %s.bits, i32 0
  %b = insertelement <4 x i32> %a, i32 %t.bits, i32 1
  %c = insertelement <4 x i32> %b, i32 %lod.bits, i32 2
  %texel = call <4 x float> @llvm.SI.image.sample.l.v4i32(<4 x i32> %c, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret <4 x float> %texel
}

; CHECK-LABEL: @dimensions(
define void @dimensions(<8 x i32> %image, <4 x i32> %sampler, <2 x i32> %two, <4 x i32> %four) {
; CHECK: sample.2d.v4f32.f32(
  call <4 x float> @llvm.SI.image.sample.v2i32(<2 x i32> %two, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: sample.1darray.v4f32.f32(
  call <4 x float> @llvm.SI.image.sample.v2i32(<2 x i32> %two, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0)
; CHECK: sample.3d.v4f32.f32(
  call <4 x float> @llvm.SI.image.sample.v4i32(<4 x i32> %four, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: sample.d.1d.v4f32.f32.f32(
  call <4 x float> @llvm.SI.image.sample.d.v4i32(<4 x i32> %four, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: getlod.2darray.v4f32.f32(
  call <4 x float> @llvm.SI.getlod.v4i32(<4 x i32> %four, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0)
; CHECK: load.mip.2darray.v4f32.i32(i32 15, i32 1, i32 2, i32 3, i32 4, <8 x i32> %image, i32 0, i32 0)
  call <4 x float> @llvm.SI.image.load.mip.v4i32(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <8 x i32> %image, i32 15, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0)
; CHECK: load.2darraymsaa.v4f32.i32(
  call <4 x float> @llvm.SI.image.load.v4i32(<4 x i32> %four, <8 x i32> %image, i32 15, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0)
; CHECK: getresinfo.2d.v4f32.i32(i32 3, i32 7, <8 x i32> %image, i32 0, i32 0)
  call <4 x float> @llvm.SI.getresinfo.i32(i32 7, <8 x i32> %image, i32 3, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; A cube map had no da, and its face must not be lost.
; CHECK-LABEL: @cubes(
define void @cubes(<8 x i32> %image, <4 x i32> %sampler) {
; CHECK: gather4.cube.v4f32.f32(i32 1, float 0.000000e+00, float 0.000000e+00, float 2.000000e+00, <8
  call <4 x float> @llvm.SI.gather4.v4i32(<4 x i32> <i32 0, i32 0, i32 1073741824, i32 undef>, <8 x i32> %image, <4 x i32> %sampler, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: sample.d.3d.{{.*}}, float 2.000000e+00, float undef, float undef, <8
  call <4 x float> @llvm.SI.image.sample.d.v8i32(<8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1073741824, i32 undef>, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.SI.image.sample.l.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.sample.v2i32(<2 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.sample.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.sample.d.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.getlod.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.load.mip.v4i32(<4 x i32>, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.load.v4i32(<4 x i32>, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.getresinfo.i32(i32, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.gather4.v4i32(<4 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.sample.d.v8i32(<8 x i32>, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
