; RUN: passmill -passes=amdgpu-shrink-dmask -S %s | FileCheck %s

; CHECK-LABEL: @raw(
; CHECK-NEXT: [[AT:%.*]] = add i32 %at, 4
; CHECK-NEXT: %data = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> %buffer, i32 [[AT]], i32 0, i32 0)
define <2 x float> @raw(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
  %used = shufflevector <4 x float> %data, <4 x float> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x float> %used
}

; CHECK-LABEL: @indexed(
; CHECK-NEXT: %data = call float @llvm.amdgcn.struct.buffer.load.f32(<4 x i32> %buffer, i32 %at, i32 28, i32 0, i32 0)
define <2 x float> @indexed(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x float> @llvm.amdgcn.struct.buffer.load.v4f32(<4 x i32> %buffer, i32 %at, i32 16, i32 0, i32 0)
  %used = shufflevector <4 x float> %data, <4 x float> undef, <2 x i32> <i32 3, i32 3>
  ret <2 x float> %used
}

; CHECK-LABEL: @scalar(
; CHECK-NEXT: %data = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %buffer, i32 24, i32 0)
define <2 x i32> @scalar(<4 x i32> %buffer, i32 %at) {
  %data = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %buffer, i32 0, i32 0)
  %used = shufflevector <8 x i32> %data, <8 x i32> undef, <2 x i32> <i32 6, i32 7>
  ret <2 x i32> %used
}

; Three words would be loaded as four, past the old end.
; CHECK-LABEL: @scalar_of_three(
; CHECK-NEXT: %data = call <4 x i32> @llvm.amdgcn.s.buffer.load.v4i32(<4 x i32> %buffer, i32 0, i32 0)
define <2 x i32> @scalar_of_three(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x i32> @llvm.amdgcn.s.buffer.load.v4i32(<4 x i32> %buffer, i32 0, i32 0)
  %used = shufflevector <4 x i32> %data, <4 x i32> undef, <2 x i32> <i32 1, i32 3>
  ret <2 x i32> %used
}

; Whole words stay aligned.
; CHECK-LABEL: @halves(
; CHECK-NEXT: %data = call <2 x half> @llvm.amdgcn.raw.buffer.load.v2f16(<4 x i32> %buffer, i32 4, i32 0, i32 0)
define <2 x half> @halves(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x half> @llvm.amdgcn.raw.buffer.load.v4f16(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  %used = shufflevector <4 x half> %data, <4 x half> undef, <2 x i32> <i32 3, i32 3>
  ret <2 x half> %used
}

; A format starts at its first channel.
; CHECK-LABEL: @formatted(
; CHECK-NEXT: %data = call <3 x float> @llvm.amdgcn.raw.buffer.load.format.v3f32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
define <2 x float> @formatted(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
  %used = shufflevector <4 x float> %data, <4 x float> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x float> %used
}

; CHECK-LABEL: @typed(
; CHECK-NEXT: %data = call <2 x float> @llvm.amdgcn.raw.tbuffer.load.v2f32(<4 x i32> %buffer, i32 %at, i32 0, i32 78, i32 0)
define <2 x float> @typed(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x float> @llvm.amdgcn.raw.tbuffer.load.v4f32(<4 x i32> %buffer, i32 %at, i32 0, i32 78, i32 0)
  %used = shufflevector <4 x float> %data, <4 x float> undef, <2 x i32> <i32 1, i32 1>
  ret <2 x float> %used
}

; CHECK-LABEL: @swizzled(
; CHECK-NEXT: %data = call <2 x float> @llvm.amdgcn.raw.buffer.load.v2f32(<4 x i32> %buffer, i32 %at, i32 0, i32 8)
define <2 x float> @swizzled(<4 x i32> %buffer, i32 %at) {
  %data = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %buffer, i32 %at, i32 0, i32 8)
  %used = shufflevector <4 x float> %data, <4 x float> undef, <2 x i32> <i32 1, i32 1>
  ret <2 x float> %used
}

declare <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.struct.buffer.load.v4f32(<4 x i32>, i32, i32, i32, i32)
declare <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32>, i32, i32)
declare <4 x i32> @llvm.amdgcn.s.buffer.load.v4i32(<4 x i32>, i32, i32)
declare <4 x half> @llvm.amdgcn.raw.buffer.load.v4f16(<4 x i32>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.raw.tbuffer.load.v4f32(<4 x i32>, i32, i32, i32, i32)
