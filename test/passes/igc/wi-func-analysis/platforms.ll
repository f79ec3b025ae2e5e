; RUN: passmill -S %s -passes=igc-wi-func-analysis,igc-add-implicit-args | FileCheck %s
; RUN: passmill -S %s -passes=igc-wi-func-analysis,igc-add-implicit-args -platformdg2 | FileCheck %s --check-prefix=DG2

; CHECK: @ids(<8 x i32> %r0, <8 x i32> %payloadHeader, <3 x i32> %localSize, i16 %localIdX, i16 %localIdY, i16 %localIdZ)
; DG2: @ids(<8 x i32> %r0, <3 x i32> %globalOffset, <3 x i32> %localSize,
define spir_kernel void @ids() {
  call i32 @__builtin_IB_get_local_id_y()
  call i32 @__builtin_IB_get_local_size(i32 0)
  ret void
}

; CHECK: @plain()
define void @plain() {
  ret void
}

declare i32 @__builtin_IB_get_local_id_y()
declare i32 @__builtin_IB_get_local_size(i32)
