; RUN: passmill -S %s -passes=igc-stateless-to-stateful-resolution | FileCheck %s
; RUN: passmill -S %s -passes=igc-add-implicit-args,igc-stateless-to-stateful-resolution -regkey EnableSupportBufferOffset \
; RUN:   | FileCheck %s --check-prefix=OFFSETS

; CHECK: target datalayout = "p131072:32:32:32"
; CHECK: %[[BYTES:.*]] = mul i32 %forward, 4
; CHECK: %[[AT:.*]] = inttoptr i32 %{{.*}} to ptr addrspace(131072)
; CHECK-NEXT: load float, ptr addrspace(131072) %[[AT]]
; Without its offset, a buffer that may be indexed backwards or is not aligned stays as it is.
; CHECK: load float, ptr addrspace(1) %anywhere
; CHECK: store float %{{.*}}, ptr addrspace(1) %third
; OFFSETS: add i32 %bufferOffset1,
; OFFSETS-NOT: {{load|store}} {{.*}}addrspace(1)
define spir_kernel void @k(ptr addrspace(1) align 4 %a, ptr addrspace(1) align 4 %b, ptr addrspace(1) %c, i32 %i) {
  %forward = and i32 %i, 255
  %first = getelementptr float, ptr addrspace(1) %a, i32 %forward
  %x = load float, ptr addrspace(1) %first
  %anywhere = getelementptr float, ptr addrspace(1) %b, i32 %i
  %y = load float, ptr addrspace(1) %anywhere
  %third = getelementptr float, ptr addrspace(1) %c, i32 2
  store float %y, ptr addrspace(1) %third
  ret void
}
