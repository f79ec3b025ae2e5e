; RUN: passmill -passes=igc-spir-metadata-translation,igc-process-func-attributes,igc-set-fast-math-flags -S %s \
; RUN:   | FileCheck %s

; CHECK-LABEL: @relaxed(
; CHECK-NEXT: fmul fast float
; CHECK-NEXT: call fast float @llvm.sqrt.f32
; CHECK-NEXT: call float @llvm.floor.f32
; CHECK-NEXT: fcmp olt
define i1 @relaxed(float %x) {
  %a = fmul float %x, %x
  %b = call float @llvm.sqrt.f32(float %a)
  %c = call float @llvm.floor.f32(float %b)
  %d = fcmp olt float %c, %x
  ret i1 %d
}

; A builtin for double stays exact, and so does what it calls.
define double @_Z15__spirv_ocl_expd(double %x) {
  %y = call double @polynomial(double %x)
  ret double %y
}

; CHECK-LABEL: define internal double @polynomial(
; CHECK-NEXT: fadd double
define double @polynomial(double %x) {
  %y = fadd double %x, 1.0
  ret double %y
}

declare float @llvm.sqrt.f32(float)
declare float @llvm.floor.f32(float)

!opencl.compiler.options = !{!0}
!0 = !{!"-cl-fast-relaxed-math"}
