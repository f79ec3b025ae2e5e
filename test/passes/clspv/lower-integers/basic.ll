; RUN: passmill -S -passes=clspv-lower-integers %s | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: passmill -S -passes=clspv-lower-integers -hack-mul-extended -spirv-max-version=1.5 %s | FileCheck %s --check-prefixes=CHECK,OLD

; CHECK-LABEL: @upper(
; NEW-NEXT: call { i16, i16 } @__spirv_SMulExtended
; OLD-COUNT-2: sext i16
; OLD-NEXT: mul i32
define i16 @upper(i16 %a, i16 %b) {
  %high = call i16 @_Z6mul_hiss(i16 %a, i16 %b)
  ret i16 %high
}

; The signed factor comes first.
; CHECK-LABEL: @mixed_dot(
; NEW-NEXT: call i32 @__spirv_SUDot{{.*}}(<4 x i8> %signed, <4 x i8> %unsigned)
; OLD-NEXT: zext <4 x i8> %unsigned
; OLD-NEXT: sext <4 x i8> %signed
define i32 @mixed_dot(<4 x i8> %unsigned, <4 x i8> %signed) {
  %sum = call i32 @_Z3dotDv4_hDv4_c(<4 x i8> %unsigned, <4 x i8> %signed)
  ret i32 %sum
}

; Only the low bits of a mask count.
; CHECK-LABEL: @shuffles(
; CHECK-NEXT: shufflevector <2 x float> %x, <2 x float> %y, <2 x i32> <i32 3, i32 1>
; CHECK-NEXT: call float @_Z3dotDv2_fS_(
define float @shuffles(<2 x float> %x, <2 x float> %y) {
  %mixed = call <2 x float> @_Z8shuffle2Dv2_fS_Dv2_j(<2 x float> %x, <2 x float> %y, <2 x i32> <i32 7, i32 1>)
  %untouched = call float @_Z3dotDv2_fS_(<2 x float> %mixed, <2 x float> %y)
  ret float %untouched
}

declare i16 @_Z6mul_hiss(i16, i16)
declare i32 @_Z3dotDv4_hDv4_c(<4 x i8>, <4 x i8>)
declare float @_Z3dotDv2_fS_(<2 x float>, <2 x float>)
declare <2 x float> @_Z8shuffle2Dv2_fS_Dv2_j(<2 x float>, <2 x float>, <2 x i32>)
