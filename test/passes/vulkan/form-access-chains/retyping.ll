; RUN: passmill -S -passes=vulkan-form-access-chains %s | FileCheck %s
; RUN: passmill -S -passes=vulkan-form-access-chains -vulkan-block-layout=std430 %s | FileCheck %s --check-prefix=STD430
target triple = "spirv-unknown-vulkan1.3-compute"

; Other threads may write the other half of a word.
; CHECK-DAG: @words = external addrspace(11) global %[[HALVES:[a-z.0-9]+]]
; A uniform buffer cannot have a stride of 4, unless the device allows it.
; CHECK-DAG: @table = external addrspace(12) global %[[ROWS:[a-z.0-9]+]]
; STD430: @table = external addrspace(12) global { [8 x float] }
; A subscript that runs through all rows.
; CHECK-DAG: @grid = internal addrspace(10) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@words = external addrspace(11) global { [0 x i32] }
@table = external addrspace(12) global { [8 x float] }
@grid = internal addrspace(2) constant [2 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4]]

; CHECK-LABEL: @f(
; CHECK: getelementptr %[[HALVES]], ptr addrspace(11) @words, i32 0, i32 0, i32 %i
; CHECK-NEXT: store i16 0
; CHECK: %[[ROW:.*]] = lshr i32 %i, 2
; CHECK: %[[LANE:.*]] = and i32 %i, 3
; CHECK: getelementptr %[[ROWS]], ptr addrspace(12) @table, i32 0, i32 0, i32 %[[ROW]], i32 %[[LANE]]
; CHECK: getelementptr [4 x i32], ptr addrspace(10) @grid, i32 0, i32 %i
define void @f(i32 %i) {
  %half = getelementptr i16, ptr addrspace(11) @words, i32 %i
  store i16 0, ptr addrspace(11) %half
  %entry = getelementptr float, ptr addrspace(12) @table, i32 %i
  %a = load float, ptr addrspace(12) %entry
  %cell = getelementptr i32, ptr addrspace(2) @grid, i32 %i
  %b = load i32, ptr addrspace(2) %cell
  ret void
}
