; RUN: passmill -passes=igc-kernel-function-cloning -S %s | FileCheck %s

; CHECK: define spir_kernel void @inner(
define spir_kernel void @inner(i32 %n) {
  ret void
}

; CHECK: define spir_kernel void @outer(
; CHECK-COUNT-2: call spir_kernel void @inner.1(
define spir_kernel void @outer() {
  call spir_kernel void @inner(i32 1)
  call spir_kernel void @inner(i32 2)
  ret void
}

; The copy is no kernel, and @outer has none.
; CHECK: define internal spir_kernel void @inner.1(
; CHECK-NOT: define
; CHECK: !igc.functions = !{!{{[0-9]+}}, !{{[0-9]+}}}
