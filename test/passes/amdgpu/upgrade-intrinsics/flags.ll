; RUN: passmill -passes=amdgpu-upgrade-intrinsics -S %s | FileCheck %s --implicit-check-not=llvm.SI

; CHECK-LABEL: @flags(
define void @flags(<8 x i32> %image, <4 x i32> %sampler) {
; CHECK: (i32 5, {{.*}} %sampler, i1 true, i32 0, i32 1)
  call <4 x float> @llvm.SI.image.sample.i32(i32 0, <8 x i32> %image, <4 x i32> %sampler, i32 5, i32 1, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0)
; CHECK: (i32 15, {{.*}} %sampler, i1 false, i32 2, i32 2)
  call <4 x float> @llvm.SI.image.sample.i32(i32 0, <8 x i32> %image, <4 x i32> %sampler, i32 15, i32 0, i32 0, i32 0, i32 0, i32 1, i32 0, i32 1)
  ret void
}

; The status word follows the two channels.
; CHECK-LABEL: @status(
; CHECK-NEXT: [[PAIR:%.*]] = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 9, i32 %x, <8 x i32> %image, i32 1, i32 0)
; CHECK-NEXT: [[DATA:%.*]] = extractvalue { <4 x float>, i32 } [[PAIR]], 0
; CHECK-NEXT: [[WORD:%.*]] = extractvalue { <4 x float>, i32 } [[PAIR]], 1
; CHECK-NEXT: [[BITS:%.*]] = bitcast i32 [[WORD]] to float
; CHECK-NEXT: %texel = insertelement <4 x float> [[DATA]], float [[BITS]], i64 2
define <4 x float> @status(<8 x i32> %image, i32 %x) {
  %texel = call <4 x float> @llvm.SI.image.load.i32(i32 %x, <8 x i32> %image, i32 9, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 0)
  ret <4 x float> %texel
}

declare <4 x float> @llvm.SI.image.sample.i32(i32, <8 x i32>, <4 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.image.load.i32(i32, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
