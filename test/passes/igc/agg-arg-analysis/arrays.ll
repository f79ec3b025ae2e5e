; RUN: not passmill -passes=igc-agg-arg-analysis -S %s 2>&1 | FileCheck %s

; CHECK: error: Array type is not allowed as a kernel argument
; CHECK: error: a struct that is passed to a kernel may have at most 16384 bytes
define spir_kernel void @k(ptr byval([2 x i32]) %array, ptr byval({ [1000000000 x i8] }) %huge) {
  ret void
}
