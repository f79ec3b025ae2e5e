; RUN: passmill -passes=igc-bif-transforms -regkey EnableIntelFast -S %s | FileCheck %s
; RUN: passmill -passes=igc-bif-transforms -S %s | FileCheck %s --check-prefix=OFF

; OFF: call float @_Z6lengthDv4_f(
; CHECK: call float @_Z11fast_lengthDv4_f(<4 x float> %v)
; CHECK-NEXT: call float @_Z11fast_lengthDv4_f(<4 x float> %v)
; CHECK-NEXT: call <4 x float> @_Z14fast_normalizeDv4_f(
; CHECK-NEXT: call half @_Z8distanceDhDh(
define void @f(<4 x float> %v, half %h) {
  %a = call float @_Z6lengthDv4_f(<4 x float> %v)
  %b = call float @_Z11fast_lengthDv4_f(<4 x float> %v)
  %c = call <4 x float> @_Z9normalizeDv4_f(<4 x float> %v)
  %d = call half @_Z8distanceDhDh(half %h, half %h)
  ret void
}

declare float @_Z6lengthDv4_f(<4 x float>)
declare float @_Z11fast_lengthDv4_f(<4 x float>)
declare <4 x float> @_Z9normalizeDv4_f(<4 x float>)
declare half @_Z8distanceDhDh(half, half)
