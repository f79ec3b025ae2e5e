; RUN: passmill -passes=igc-spir-metadata-translation,igc-fold-workgroup-sizes -S %s | FileCheck %s

; CHECK-LABEL: @fixed(
; CHECK: %enqueuedLocalSize = extractelement <3 x i32> <i32 8, i32 4, i32 2>, i32 %dim
; CHECK: call void @use(i32 4, i32 %enqueuedLocalSize, i32 %offset)
define spir_kernel void @fixed(i32 %dim) !reqd_work_group_size !{i32 8, i32 4, i32 2} {
  %y = call i32 @__builtin_IB_get_enqueued_local_size(i32 1)
  %any = call i32 @__builtin_IB_get_enqueued_local_size(i32 %dim)
  %offset = call i32 @__builtin_IB_get_global_offset(i32 0)
  call void @use(i32 %y, i32 %any, i32 %offset)
  ret void
}

; CHECK-LABEL: @free(
; CHECK: call void @use(i32 %y, i32 0, i32 0)
define spir_kernel void @free() {
  %y = call i32 @__builtin_IB_get_enqueued_local_size(i32 1)
  call void @use(i32 %y, i32 0, i32 0)
  ret void
}

declare i32 @__builtin_IB_get_enqueued_local_size(i32)
declare i32 @__builtin_IB_get_global_offset(i32)
declare void @use(i32, i32, i32)
