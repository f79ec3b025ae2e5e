; RUN: passmill -passes=igc-device-enqueue-func-analysis,igc-add-implicit-args,igc-device-enqueue-func-resolution -S %s \
; RUN:   | FileCheck %s
; RUN: not passmill -passes=igc-device-enqueue-func-resolution -S %s 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-device-enqueue-func-analysis
; CHECK: @k(i32 %[[ONE:.*]], i32 %[[TWO:.*]])
; CHECK-NEXT: call void @use(i32 %[[ONE]], i32 %[[TWO]])
define spir_kernel void @k() {
  %a = call i32 @__builtin_IB_get_block_simd_size(i32 1)
  %b = call i32 @__builtin_IB_get_block_simd_size(i32 2)
  call void @use(i32 %a, i32 %b)
  ret void
}

declare i32 @__builtin_IB_get_block_simd_size(i32)
declare void @use(i32, i32)
