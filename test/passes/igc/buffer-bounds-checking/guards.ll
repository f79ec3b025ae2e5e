; RUN: passmill -passes=igc-buffer-bounds-checking -S %s | FileCheck %s

; CHECK-LABEL: @copy(
; CHECK: %[[SIZE:.*]] = call i64 @__bufferboundschecking.bufferSizePlaceholder(i64 1)
; CHECK: sub i64 %[[SIZE]], 2
; CHECK: bufferboundschecking.valid:
; CHECK-NEXT: %v = load i16, ptr addrspace(2) %from
; CHECK: call spir_func void @__bufferoutofbounds_assert_nodebug(i64 {{.*}}, i64 %[[SIZE]], i32 %localId0,
; CHECK: %[[V:.*]] = phi i16 [ %v, %bufferboundschecking.valid ], [ 0, %bufferboundschecking.invalid ]
; CHECK: bufferSizePlaceholder(i64 0)
; CHECK: store i16 %[[V]], ptr addrspace(1) %out
; CHECK: bufferboundschecking.end{{[0-9]+}}:
; CHECK-NEXT: store i16 %[[V]], ptr addrspace(3) %local
; CHECK-NEXT: ret void
define spir_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(2) %in, ptr addrspace(3) %local, i64 %i) {
  %from = getelementptr i16, ptr addrspace(2) %in, i64 %i
  %v = load i16, ptr addrspace(2) %from
  store i16 %v, ptr addrspace(1) %out
  store i16 %v, ptr addrspace(3) %local
  ret void
}

; CHECK-LABEL: @not_a_kernel(
; CHECK-NEXT: store
define void @not_a_kernel(ptr addrspace(1) %out) {
  store i8 0, ptr addrspace(1) %out
  ret void
}
