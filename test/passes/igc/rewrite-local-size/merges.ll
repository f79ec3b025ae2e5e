; RUN: passmill -passes=igc-rewrite-local-size -S %s | FileCheck %s --implicit-check-not=IB_get_local_size

; CHECK: %a = call i32 @__builtin_IB_get_enqueued_local_size(i32 0)
; CHECK-NEXT: %b = call i32 @__builtin_IB_get_enqueued_local_size(i32 1)
; CHECK-NEXT: %c = call i32 @__builtin_IB_get_global_size(i32 2)
define void @f() {
  %a = call i32 @__builtin_IB_get_local_size(i32 0)
  %b = call i32 @__builtin_IB_get_enqueued_local_size(i32 1)
  %c = call i32 @__builtin_IB_get_global_size(i32 2)
  ret void
}

declare i32 @__builtin_IB_get_local_size(i32)
declare i32 @__builtin_IB_get_enqueued_local_size(i32)
declare i32 @__builtin_IB_get_global_size(i32)
