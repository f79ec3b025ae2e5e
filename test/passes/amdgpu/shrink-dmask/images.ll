; RUN: passmill -passes=amdgpu-shrink-dmask -S %s | FileCheck %s
; RUN: passmill -passes=amdgpu-shrink-dmask -pass-remarks=shrink -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK

; Lanes 0 and 2 of the mask 0b1110 are green and alpha.
; REMARK: remark: saved 1 of 3 channels: dmask 0xe is now 0xa
; CHECK-LABEL: @gaps(
; CHECK-NEXT: %texel = call fast <2 x float> @llvm.amdgcn.image.sample.1d.v2f32.f32(i32 10, float %s,
; CHECK-NEXT: %green = extractelement <2 x float> %texel, i32 0
; CHECK-NEXT: %alpha = extractelement <2 x float> %texel, i32 1
define float @gaps(<8 x i32> %image, <4 x i32> %sampler, float %s) {
  %texel = call fast <3 x float> @llvm.amdgcn.image.sample.1d.v3f32.f32(i32 14, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %green = extractelement <3 x float> %texel, i32 0
  %alpha = extractelement <3 x float> %texel, i32 2
  %sum = fadd float %green, %alpha
  ret float %sum
}

; CHECK-LABEL: @halves(
; CHECK-NEXT: %texel = call half @llvm.amdgcn.image.load.1d.f16.i32(i32 4, i32 0, <8 x i32> %image, i32 0, i32 0)
; CHECK-NEXT: ret half %texel
define half @halves(<8 x i32> %image) {
  %texel = call <4 x half> @llvm.amdgcn.image.load.1d.v4f16.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  %dropped = extractelement <4 x half> %texel, i32 0
  %blue = extractelement <4 x half> %texel, i32 2
  ret half %blue
}

; CHECK-LABEL: @flow(
; CHECK: %first = call <2 x float> @llvm.amdgcn.image.load.1d.v2f32.i32(i32 10, i32 0, <8 x i32> %image, i32 0, i32 0)
; CHECK-NEXT: shufflevector <2 x float> %first, <2 x float> poison, <4 x i32> <i32 {{undef|poison}}, i32 0, i32 {{undef|poison}}, i32 1>
; CHECK: %next = call <2 x float> @llvm.amdgcn.image.load.1d.v2f32.i32(i32 10, i32 1, <8 x i32> %image, i32 0, i32 0)
define <2 x float> @flow(<8 x i32> %image, i1 %take, i1 %again) {
entry:
  %first = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 0, <8 x i32> %image, i32 0, i32 0)
  br label %loop
loop:
  %best = phi <4 x float> [ %first, %entry ], [ %chosen, %loop ]
  %next = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 1, <8 x i32> %image, i32 0, i32 0)
  %chosen = select i1 %take, <4 x float> %next, <4 x float> %best
  br i1 %again, label %loop, label %exit
exit:
  %picked = shufflevector <4 x float> %chosen, <4 x float> undef, <2 x i32> <i32 3, i32 1>
  ret <2 x float> %picked
}

; CHECK-LABEL: @status(
; CHECK-NEXT: %pair = call { float, i32 } @llvm.amdgcn.image.load.1d.sl_f32i32s.i32(i32 8, i32 0, <8 x i32> %image, i32 1, i32 0)
; CHECK-NEXT: [[ALPHA:%.*]] = extractvalue { float, i32 } %pair, 0
; CHECK-NEXT: %status = extractvalue { float, i32 } %pair, 1
; CHECK: select i1 %resident, float [[ALPHA]],
define float @status(<8 x i32> %image) {
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 15, i32 0, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue { <4 x float>, i32 } %pair, 0
  %status = extractvalue { <4 x float>, i32 } %pair, 1
  %alpha = extractelement <4 x float> %texel, i32 3
  %resident = icmp eq i32 %status, 0
  %result = select i1 %resident, float %alpha, float 0.0
  ret float %result
}

; CHECK-LABEL: @status_alone(
; CHECK-NEXT: %pair = call { float, i32 } @llvm.amdgcn.image.load.1d.sl_f32i32s.i32(i32 2, i32 0, <8 x i32> %image, i32 1, i32 0)
define i32 @status_alone(<8 x i32> %image) {
  %pair = call { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32 14, i32 0, <8 x i32> %image, i32 1, i32 0)
  %status = extractvalue { <4 x float>, i32 } %pair, 1
  ret i32 %status
}

declare <3 x float> @llvm.amdgcn.image.sample.1d.v3f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare <4 x half> @llvm.amdgcn.image.load.1d.v4f16.i32(i32, i32, <8 x i32>, i32, i32)
declare <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32, i32, <8 x i32>, i32, i32)
declare { <4 x float>, i32 } @llvm.amdgcn.image.load.1d.sl_v4f32i32s.i32(i32, i32, <8 x i32>, i32, i32)
