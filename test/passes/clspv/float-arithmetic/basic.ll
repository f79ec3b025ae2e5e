; RUN: passmill -S -passes=clspv-float-arithmetic %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: passmill -S -passes=clspv-float-arithmetic -spv-khr-fma=16 -hack-convert-to-float %s | FileCheck %s --check-prefixes=CHECK,FLAGS

; CHECK-LABEL: @scaled(
; CHECK: [[DIVISOR:%.+]] = fmul float %y, [[SCALE:%.+]]
; CHECK-NEXT: [[QUOTIENT:%.+]] = fdiv float %x, [[DIVISOR]]
; CHECK-NEXT: %q = fmul float [[QUOTIENT]], [[SCALE]]
define float @scaled(float %x, float %y) {
  %q = fdiv float %x, %y
  ret float %q
}

; CHECK-LABEL: @untouched(
; CHECK-NEXT: fdiv float %x, 3.0
; CHECK-NEXT: fdiv arcp float %x, %y
; CHECK-NEXT: fdiv double %d, %d
; CHECK-NEXT: ret
define void @untouched(float %x, float %y, double %d) {
  %third = fdiv float %x, 3.0
  %loose = fdiv arcp float %x, %y
  %wide = fdiv double %d, %d
  ret void
}

; CHECK-LABEL: @contracted(
; PLAIN: call float @__spirv_glsl_Fma
; PLAIN-NEXT: fptrunc
; FLAGS-NEXT: call half @__spirv_FmaKHR
define half @contracted(half %x) {
  %y = call half @llvm.fmuladd.f16(half %x, half %x, half %x)
  ret half %y
}

; CHECK-LABEL: @converted(
; CHECK-NEXT: sitofp
; PLAIN-NEXT: ret
; FLAGS-NEXT: fadd float {{.*}}, 0.0
define float @converted(i32 %n) {
  %x = sitofp i32 %n to float
  ret float %x
}

declare half @llvm.fmuladd.f16(half, half, half)
