; RUN: passmill -passes=igc-error-check -S %s | FileCheck %s

; CHECK: @wide(double %x) #0
; CHECK: @narrow(float %x) {
; CHECK: #0 = { "uses-fp64-math" }
define double @wide(double %x) {
  %y = fadd double %x, %x
  ret double %y
}

define float @narrow(float %x) {
  ret float %x
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"compOpt", !{!"EnableUnsupportedFP64Poisoning", i1 true}}}
