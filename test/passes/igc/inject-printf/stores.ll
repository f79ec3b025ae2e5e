; RUN: passmill -passes=inject-printf -regkey InjectPrintfFlag=2 -S %s | FileCheck %s
; RUN: passmill -passes=inject-printf -S %s | FileCheck %s --check-prefix=OFF

; OFF-NOT: @printf
; CHECK: @0 = {{.*}} addrspace(2) constant {{.*}} c"Pointer: %p, Type: %s\0A\00"
; CHECK: @1 = {{.*}} c"<2 x i8>\00"
; CHECK-LABEL: @k(
; CHECK-NEXT: load
; CHECK: call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %1, ptr addrspace(1) %out, ptr @1)
; CHECK-NEXT: store
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = load <2 x i8>, ptr addrspace(1) %in
  store <2 x i8> %v, ptr addrspace(1) %out
  ret void
}
