; RUN: passmill -passes=igc-break-const-expr -S %s | FileCheck %s

@g = global [4 x i32] zeroinitializer

; Both edges from the entry must carry one value.
; CHECK-LABEL: @phi(
; CHECK: %[[AT:.*]] = getelementptr i32, ptr @g, i64 1
; CHECK-NEXT: switch
; CHECK: phi ptr [ %[[AT]], %entry ], [ %[[AT]], %entry ]
define ptr @phi(i32 %n) {
entry:
  switch i32 %n, label %end [ i32 0, label %end ]
end:
  %p = phi ptr [ getelementptr (i32, ptr @g, i64 1), %entry ], [ getelementptr (i32, ptr @g, i64 1), %entry ]
  ret ptr %p
}

; CHECK-LABEL: @nested(
; CHECK-NEXT: %1 = insertvalue { i8, [1 x i64] } undef, i8 7, 0
; CHECK-NEXT: %2 = ptrtoint ptr @g to i64
; CHECK-NEXT: %3 = insertvalue { i8, [1 x i64] } %1, i64 %2, 1, 0
; CHECK-NEXT: ret { i8, [1 x i64] } %3
define { i8, [1 x i64] } @nested() {
  ret { i8, [1 x i64] } { i8 7, [1 x i64] [i64 ptrtoint (ptr @g to i64)] }
}

; CHECK-LABEL: @plain(
; CHECK-NEXT: ret { ptr, i8 } { ptr @g, i8 1 }
define { ptr, i8 } @plain() {
  ret { ptr, i8 } { ptr @g, i8 1 }
}
