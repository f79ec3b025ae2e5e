; RUN: passmill -passes=igc-device-enqueue-func-analysis,igc-add-implicit-args -S %s | FileCheck %s

; CHECK: @asks(i32 %deviceEnqueueParentEvent, i32 %deviceEnqueueGetObjectId)
define spir_kernel void @asks() {
  %a = call i32 @__builtin_IB_get_parent_event()
  %b = call i32 @__builtin_IB_get_object_id(i32 3)
  %c = call i32 @__builtin_IB_get_object_id(i32 3)
  ret void
}

; CHECK: @silent()
define spir_kernel void @silent() {
  ret void
}

declare i32 @__builtin_IB_get_parent_event()
declare i32 @__builtin_IB_get_object_id(i32)
