; Attributes of kernels become execution modes, and a kernel that is called gets a function to call.
; RUN: passmill -S -passes=opencl-kernels %s | FileCheck %s
; CHECK-LABEL: define internal spir_func void @called.body(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }

target triple = "spirv64-unknown-unknown"

define spir_kernel void @called(i32 %x) !reqd_work_group_size !0 {
; CHECK-LABEL: define spir_kernel void @called(
; CHECK-SAME:  i32 [[X:%.*]]) !reqd_work_group_size !3 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call spir_func void @called.body(i32 [[X]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  ret void
}

define spir_kernel void @caller() {
; CHECK-LABEL: define spir_kernel void @caller(
; CHECK-SAME:  ) {
; CHECK-NEXT:    call spir_func void @called.body(i32 1)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call spir_kernel void @called(i32 1)
  ret void
}

define spir_func void @left_alone() {
; CHECK-LABEL: define spir_func void @left_alone(
; CHECK-SAME:  ) {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  ret void
}

!opencl.ocl.version = !{!1}
!0 = !{i32 8, i32 4, i32 1}
!1 = !{i32 2, i32 0}
; CHECK:       !opencl.ocl.version = !{!0}
; CHECK-NEXT:  !spirv.Source = !{!1}
; CHECK-NEXT:  !spirv.ExecutionMode = !{!2}
; CHECK:       !0 = !{i32 2, i32 0}
; CHECK-NEXT:  !1 = !{i32 3, i32 200000}
; CHECK-NEXT:  !2 = !{ptr @called, i32 17, i32 8, i32 4, i32 1}
; CHECK-NEXT:  !3 = !{i32 8, i32 4, i32 1}
