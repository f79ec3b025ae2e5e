; RUN: not passmill -passes=igc-error-check -S %s 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: Total size of kernel arguments exceeds limit! Total arguments size: 2052, limit: 2048
define spir_kernel void @large(ptr byval([512 x i32]) %table, i32 %n) {
  ret void
}

define spir_kernel void @just_fits(ptr byval([512 x i32]) %table) {
  ret void
}

; CHECK: error: ByVal argument with addrspace different than Generic/Private is not supported.
define void @shared(ptr addrspace(1) byval(i32) %p) {
  ret void
}
