; RUN: passmill -S %s -passes=igc-image-func-analysis,igc-wi-func-analysis,igc-callgraphscc-analysis,igc-add-implicit-args -ocl | FileCheck %s
; RUN: passmill -S %s -passes=igc-image-func-analysis,igc-wi-func-analysis,igc-callgraphscc-analysis,igc-add-implicit-args -ocl \
; RUN:   -regkey EnableImplicitArgAsIntrinsic=0 | FileCheck %s --check-prefix=PASSED

; CHECK: @swaps(i64 %a, i64 %b, i32 %imageWidth, i32 %imageWidth1)
; CHECK: call void @swaps(i64 %b, i64 %a, i32 %imageWidth1, i32 %imageWidth)
; PASSED: @swaps(i64 %a, i64 %b, i32 %workDim,
define internal void @swaps(i64 %a, i64 %b) {
  call i32 @__builtin_IB_get_image_width(i64 %a)
  call i32 @__builtin_IB_get_work_dim()
  call void @swaps(i64 %b, i64 %a)
  ret void
}

; CHECK: @kernel(i64 %unused, i64 %image, <8 x i32> %r0, i32 %workDim, i32 %imageWidth)
; CHECK-NEXT: @swaps(i64 %image, i64 %image, i32 %imageWidth, i32 %imageWidth)
define spir_kernel void @kernel(i64 %unused, i64 %image) {
  call void @swaps(i64 %image, i64 %image)
  ret void
}

; CHECK: @unrelated(i64 %image)
define void @unrelated(i64 %image) {
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)
declare i32 @__builtin_IB_get_work_dim()
