; With typed pointers, a store through a parameter tells its alignment. A store of the parameter tells nothing.
; RUN: passmill -S %s -passes=igc-stateless-to-stateful-resolution | FileCheck %s

; CHECK: store i8 1, i8 addrspace(131072)*
; CHECK: store i8 2, i8 addrspace(1)* %inB
define spir_kernel void @k(i8 addrspace(1)* %a, i8 addrspace(1)* %b, i8 addrspace(1)** %slot) {
  store i8 0, i8 addrspace(1)* %a, align 4
  store i8 addrspace(1)* %b, i8 addrspace(1)** %slot, align 8
  %inA = getelementptr i8, i8 addrspace(1)* %a, i32 3
  store i8 1, i8 addrspace(1)* %inA
  %inB = getelementptr i8, i8 addrspace(1)* %b, i32 3
  store i8 2, i8 addrspace(1)* %inB
  ret void
}
