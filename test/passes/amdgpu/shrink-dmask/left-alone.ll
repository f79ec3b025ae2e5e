; RUN: passmill -passes=amdgpu-shrink-dmask -S %s | FileCheck %s

define float @gather(<8 x i32> %image, i32 %lane) {
; CHECK: %texel = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 2, float 0.000000e+00, float 0.000000e+00, <8 x i32> %image, <4 x i32> undef, i1 false, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 2, float 0.000000e+00, float 0.000000e+00, <8 x i32> %image, <4 x i32> undef, i1 false, i32 0, i32 0)
  %one = extractelement <4 x float> %texel, i32 1
  ret float %one
}

define float @fragments(<8 x i32> %image, i32 %lane) {
; CHECK: %texel = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f32.i32(i32 2, i32 0, i32 0, i32 0, <8 x i32> %image, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f32.i32(i32 2, i32 0, i32 0, i32 0, <8 x i32> %image, i32 0, i32 0)
  %one = extractelement <4 x float> %texel, i32 1
  ret float %one
}

define float @any_lane(<8 x i32> %image, i32 %lane) {
; CHECK: %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  %one = extractelement <4 x float> %texel, i32 %lane
  ret float %one
}

define float @volatile(<8 x i32> %image, i32 %lane) {
; CHECK: %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 -2147483648)
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 -2147483648)
  %one = extractelement <4 x float> %texel, i32 1
  ret float %one
}

define float @empty_mask(<8 x i32> %image, i32 %lane) {
; CHECK: %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 0, i32 0, <8 x i32> %image, i32 0, i32 0)
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 0, i32 0, <8 x i32> %image, i32 0, i32 0)
  %one = extractelement <4 x float> %texel, i32 0
  ret float %one
}

define { <4 x float>, i32 } @whole_pair(<8 x i32> %image) {
; CHECK: %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 0, <8 x i32> %image, i32 1, i32 0)
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 0, <8 x i32> %image, i32 1, i32 0)
  ret { <4 x float>, i32 } %pair
}

; The zero in the last channel must still be written.
define void @writes(<8 x i32> %image) {
; CHECK: call void @llvm.amdgcn.image.store.1d.v2f32.i32(<2 x float> <float 1.000000e+00, float 0.000000e+00>, i32 10, i32 0, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d.v2f32.i32(<2 x float> <float 1.000000e+00, float 0.000000e+00>, i32 10, i32 0, <8 x i32> %image, i32 0, i32 0)
; CHECK: %old = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  %old = call i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32, float, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare <4 x float> @llvm.amdgcn.image.msaa.load.2dmsaa.v4f32.i32(i32, i32, i32, i32, <8 x i32>, i32, i32)
declare <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32, i32, <8 x i32>, i32, i32)
declare { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32, i32, <8 x i32>, i32, i32)
declare void @llvm.amdgcn.image.store.1d.v2f32.i32(<2 x float>, i32, i32, <8 x i32>, i32, i32)
declare i32 @llvm.amdgcn.image.atomic.add.1d.i32.i32(i32, i32, <8 x i32>, i32, i32)
