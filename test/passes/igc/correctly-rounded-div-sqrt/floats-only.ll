; RUN: passmill -passes=igc-spir-metadata-translation,igc-correctly-rounded-div-sqrt -S %s | FileCheck %s
; RUN: passmill -passes=igc-correctly-rounded-div-sqrt -S %s | FileCheck %s --check-prefix=OFF

; OFF: fdiv <2 x float>
; CHECK-COUNT-2: call float @__builtin_spirv_divide_cr_f32_f32(
; CHECK: fdiv double
; CHECK-NEXT: call <2 x float> @_Z7sqrt_crDv2_f(
define void @f(<2 x float> %v, double %d) {
  %a = fdiv <2 x float> %v, <float 3.0, float 5.0>
  %b = fdiv double %d, 3.0
  %c = call <2 x float> @_Z4sqrtDv2_f(<2 x float> %a)
  ret void
}

declare <2 x float> @_Z4sqrtDv2_f(<2 x float>)

!opencl.compiler.options = !{!0}
!0 = !{!"-cl-fp32-correctly-rounded-divide-sqrt"}
