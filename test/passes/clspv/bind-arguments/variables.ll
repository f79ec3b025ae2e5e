; RUN: passmill -S -passes=clspv-bind-arguments %s | FileCheck %s
; RUN: not passmill -S -passes=clspv-bind-arguments -pod-pushconstant -max-pushconstant-size=8 %s 2>&1 | FileCheck %s --check-prefix=SIZE
target triple = "spir-unknown-unknown"

; CHECK: @out = external addrspace(11) global { [0 x float] }
; CHECK: @tile = internal addrspace(3) global [0 x float]
; CHECK: @push.constants = external addrspace(13) global { { i32, i32, i32, i32 } }
; CHECK-NOT: @unused
; An array in push constants is copied, since work-items may index it differently.
; CHECK: define spir_kernel void @k()
; CHECK: alloca { [3 x float] }
; CHECK: @llvm.memcpy
; SIZE: variables.ll:[[@LINE+1]]:{{.*}} error: max push constant size exceeded
define spir_kernel void @k(ptr addrspace(1) %unused, ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %i, ptr byval({ [3 x float] }) %s) {
  %at = getelementptr float, ptr %s, i32 %i
  %x = load float, ptr %at
  store float %x, ptr addrspace(3) %tile
  store float %x, ptr addrspace(1) %out
  ret void
}

; The same type at the same binding is the same variable.
; CHECK: define spir_kernel void @other()
; CHECK-NEXT: store float 1.{{.*}} @out
define spir_kernel void @other(ptr addrspace(1) %unused, ptr addrspace(1) %result) {
  store float 1.0, ptr addrspace(1) %result
  ret void
}
