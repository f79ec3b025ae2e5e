; A half that is held in an i16 is converted as a half.
; RUN: passmill -S -passes=spirv-lower-intrinsics %s | FileCheck %s

define float @round_to_half(float %x) {
; CHECK:      [[HALF:%.*]] = fptrunc float %x to half
; CHECK-NEXT: %bits = bitcast half [[HALF]] to i16
; CHECK-NEXT: [[BACK:%.*]] = bitcast i16 %bits to half
; CHECK-NEXT: %y = fpext half [[BACK]] to float
  %bits = call i16 @llvm.convert.to.fp16.f32(float %x)
  %y = call float @llvm.convert.from.fp16.f32(i16 %bits)
  ret float %y
}
