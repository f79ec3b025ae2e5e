; Edges from one block to a phi become one edge. Without a phi they stay.
; RUN: passmill -S -passes=opencl-join-parallel-edges %s | FileCheck %s

define i32 @two_cases(i32 %x) {
; CHECK-LABEL: define i32 @two_cases(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    switch i32 [[X]], label %[[OTHER:.*]] [
; CHECK-NEXT:      i32 1, label %[[BB0:.*]]
; CHECK-NEXT:      i32 2, label %[[BB0]]
; CHECK-NEXT:    ]
; CHECK:       [[BB0]]:
; CHECK-NEXT:    br label %[[JOIN:.*]]
; CHECK:       [[OTHER]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK:       [[JOIN]]:
; CHECK-NEXT:    [[R:%.*]] = phi i32 [ 7, %[[BB0]] ], [ [[X]], %[[OTHER]] ]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
start:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %r = phi i32 [ 7, %start ], [ 7, %start ], [ %x, %other ]
  ret i32 %r
}

define void @to_itself(i1 %c) {
; CHECK-LABEL: define void @to_itself(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[K:%.*]] = phi i32 [ 0, %[[START]] ], [ [[NEXT:%.*]], %[[BB0:.*]] ]
; CHECK-NEXT:    [[NEXT]] = add i32 [[K]], 1
; CHECK-NEXT:    br i1 [[C]], label %[[BB0]], label %[[BB0]]
; CHECK:       [[BB0]]:
; CHECK-NEXT:    br label %[[LOOP]]
; CHECK-NEXT:  }
start:
  br label %loop
loop:
  %k = phi i32 [ 0, %start ], [ %next, %loop ], [ %next, %loop ]
  %next = add i32 %k, 1
  br i1 %c, label %loop, label %loop
}

define void @left_alone(i1 %c) {
; CHECK-LABEL: define void @left_alone(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[DONE:.*]], label %[[DONE]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
start:
  br i1 %c, label %done, label %done
done:
  ret void
}
