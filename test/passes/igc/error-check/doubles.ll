; RUN: not passmill -passes=igc-error-check -S %s 2>&1 | FileCheck %s --check-prefix=NONE
; RUN: not passmill -passes=igc-error-check -platformdg2 -S %s 2>&1 | FileCheck %s --check-prefix=CONVERSIONS
; RUN: passmill -passes=igc-error-check -platformpvc -S %s 2>&1 | FileCheck %s --implicit-check-not=error:
; RUN: passmill -passes=igc-error-check -regkey ForceDPEmulation -S %s 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: fmul <2 x double>
define <2 x double> @f(<2 x float> %x) {
; NONE: doubles.ll:[[@LINE+2]]:3: error: Double type is not supported on this platform.
; CONVERSIONS-NOT: error:
  %wide = fpext <2 x float> %x to <2 x double>
; CONVERSIONS: doubles.ll:[[@LINE+1]]:3: error: Double arithmetic operation is not supported
  %square = fmul <2 x double> %wide, %wide
  ret <2 x double> %square
}

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"compOpt", !{!"FP64GenConvEmulationEnabled", i1 true}}}
