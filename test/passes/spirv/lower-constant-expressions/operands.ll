; An expression is computed before its user, or for a phi in the predecessor.
; RUN: passmill -S -passes=spirv-lower-constant-expressions %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

@table = addrspace(1) global [4 x i32] zeroinitializer

define i64 @nested() {
; CHECK-LABEL: define i64 @nested(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr i32, ptr addrspace(1) @table, i64 2
; CHECK-NEXT:    [[TMP2:%.*]] = ptrtoint ptr addrspace(1) [[TMP1]] to i64
; CHECK-NEXT:    ret i64 [[TMP2]]
; CHECK-NEXT:  }
  ret i64 ptrtoint (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2) to i64)
}

define ptr addrspace(4) @in_phi(i1 %c) {
; CHECK-LABEL: define ptr addrspace(4) @in_phi(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    [[TMP0:%.*]] = addrspacecast ptr addrspace(1) @table to ptr addrspace(4)
; CHECK-NEXT:    br i1 [[C]], label %[[OTHER:.*]], label %[[JOIN:.*]]
; CHECK:       [[OTHER]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK:       [[JOIN]]:
; CHECK-NEXT:    [[P:%.*]] = phi ptr addrspace(4) [ [[TMP0]], %[[START]] ], [ null, %[[OTHER]] ]
; CHECK-NEXT:    ret ptr addrspace(4) [[P]]
; CHECK-NEXT:  }
start:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr addrspace(4) [ addrspacecast (ptr addrspace(1) @table to ptr addrspace(4)), %start ], [ null, %other ]
  ret ptr addrspace(4) %p
}

define i32 @left_alone() {
; CHECK-LABEL: define i32 @left_alone(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[V:%.*]] = load i32, ptr addrspace(1) @table, align 4
; CHECK-NEXT:    ret i32 [[V]]
; CHECK-NEXT:  }
  %v = load i32, ptr addrspace(1) @table
  ret i32 %v
}
