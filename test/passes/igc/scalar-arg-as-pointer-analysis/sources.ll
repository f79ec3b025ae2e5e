; RUN: passmill -passes=igc-scalar-arg-as-pointer-analysis -S %s | FileCheck %s --implicit-check-not=PointersSet

; CHECK: PointersSet[0]", i32 0}
; CHECK: PointersSet[1]", i32 3}
; CHECK: PointersSet[2]", i32 4}
define spir_kernel void @k(i64 %start, i64 %index, i32 %local, i64 %listed0, i64 %listed1, i64 %beside) {
entry:
  %struct = alloca { [2 x i64], i64 }
  store i64 %listed0, ptr %struct
  %at1 = getelementptr i8, ptr %struct, i32 8
  store i64 %listed1, ptr %at1
  %at2 = getelementptr i8, ptr %struct, i32 16
  store i64 %beside, ptr %at2
  br label %loop

loop:
  %address = phi i64 [ %start, %entry ], [ %next, %loop ]
  %base = inttoptr i64 %address to ptr addrspace(1)
  %element = getelementptr i32, ptr addrspace(1) %base, i64 %index
  %old = atomicrmw add ptr addrspace(1) %element, i32 1 monotonic
  %shared = inttoptr i32 %local to ptr addrspace(3)
  store i32 %old, ptr addrspace(3) %shared
  %entry_at = getelementptr { [2 x i64], i64 }, ptr %struct, i32 0, i32 0, i64 %index
  %chosen = load ptr addrspace(4), ptr %entry_at
  store i32 %old, ptr addrspace(4) %chosen
  %next = add i64 %address, 64
  br label %loop
}
