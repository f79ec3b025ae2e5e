; RUN: passmill -passes=amdgpu-upgrade-intrinsics -S %s | FileCheck %s --implicit-check-not=llvm.SI

; The oldest intrinsics name one of Mesa's texture targets.
; CHECK-LABEL: @targets(
define void @targets(<4 x i32> %address, <32 x i8> %image) {
; CHECK: @llvm.amdgcn.image.sample.2d.{{.*}} i1 false
  call <4 x float> @llvm.SI.sample.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 2)
; CHECK: @llvm.amdgcn.image.sample.2d.{{.*}} i1 true
  call <4 x float> @llvm.SI.sample.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 5)
; CHECK: @llvm.amdgcn.image.sample.c.2d.
  call <4 x float> @llvm.SI.sample.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 7)
; CHECK: @llvm.amdgcn.image.sample.cube.
  call <4 x float> @llvm.SI.sample.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 16)
; CHECK: @llvm.amdgcn.image.sample.b.1darray.
  call <4 x float> @llvm.SI.sampleb.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 9)
; CHECK: @llvm.amdgcn.image.sample.c.l.1darray.
  call <4 x float> @llvm.SI.samplel.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 11)
; CHECK: @llvm.amdgcn.image.sample.d.1d.
  call <4 x float> @llvm.SI.sampled.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 1)
; CHECK: @llvm.amdgcn.image.load.mip.2d.
  call <4 x i32> @llvm.SI.imageload.v4i32(<4 x i32> %address, <32 x i8> undef, i32 2)
; CHECK: @llvm.amdgcn.image.load.2dmsaa.
  call <4 x i32> @llvm.SI.imageload.v4i32(<4 x i32> %address, <32 x i8> undef, i32 14)
; CHECK: @llvm.amdgcn.image.load.2darraymsaa.
  call <4 x i32> @llvm.SI.imageload.v4i32(<4 x i32> %address, <32 x i8> undef, i32 15)
; CHECK: [[IMAGE:%.*]] = bitcast <32 x i8> %image to <8 x i32>
; CHECK-NEXT: [[SIZE:%.*]] = call <4 x float> @llvm.amdgcn.image.getresinfo.2darray.v4f32.i32(i32 15, i32 3, <8 x i32> [[IMAGE]], i32 0, i32 0)
; CHECK-NEXT: %size = bitcast <4 x float> [[SIZE]] to <4 x i32>
  %size = call <4 x i32> @llvm.SI.resinfo(i32 3, <32 x i8> %image, i32 10)
  ret void
}

declare <4 x float> @llvm.SI.sample.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x float> @llvm.SI.sampleb.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x float> @llvm.SI.samplel.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x float> @llvm.SI.sampled.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32)
declare <4 x i32> @llvm.SI.imageload.v4i32(<4 x i32>, <32 x i8>, i32)
declare <4 x i32> @llvm.SI.resinfo(i32, <32 x i8>, i32)
