; RUN: passmill -passes=igc-buffer-bounds-checking,igc-add-implicit-args,igc-buffer-bounds-checking-patcher -S %s \
; RUN:   | FileCheck %s --implicit-check-not=Placeholder
; RUN: not passmill -passes=igc-buffer-bounds-checking,igc-buffer-bounds-checking-patcher -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-add-implicit-args first
; CHECK: @k(ptr addrspace(1) %unused, i32 %n, ptr addrspace(1) %out, i64 %bufferSize, i64 %[[SECOND:bufferSize[0-9]+]])
; CHECK: icmp eq i64 %[[SECOND]], 0
define spir_kernel void @k(ptr addrspace(1) %unused, i32 %n, ptr addrspace(1) %out) {
  store i32 %n, ptr addrspace(1) %out
  ret void
}
