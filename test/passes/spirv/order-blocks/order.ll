; Dominators come first, blocks that cannot be reached go, and a valid order stays.
; RUN: passmill -S -passes=spirv-order-blocks %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @exit_before_loop(i32 %n) {
; CHECK-LABEL: define i32 @exit_before_loop(
; CHECK-SAME:  i32 [[N:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br label %[[STEP:.*]]
; CHECK:       [[STEP]]:
; CHECK-NEXT:    [[K:%.*]] = phi i32 [ 0, %[[START]] ], [ [[NEXT:%.*]], %[[STEP]] ]
; CHECK-NEXT:    [[NEXT]] = add i32 [[K]], 1
; CHECK-NEXT:    [[MORE:%.*]] = icmp slt i32 [[NEXT]], [[N]]
; CHECK-NEXT:    br i1 [[MORE]], label %[[STEP]], label %[[DONE:.*]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret i32 [[NEXT]]
; CHECK-NEXT:  }
start:
  br label %step
done:
  ret i32 %next
dead:
  br label %step
step:
  %k = phi i32 [ 0, %start ], [ %next, %step ], [ 9, %dead ]
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %step, label %done
}

define void @left_alone(i1 %c) {
; CHECK-LABEL: define void @left_alone(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[YES:.*]], label %[[NO:.*]]
; CHECK:       [[NO]]:
; CHECK-NEXT:    ret void
; CHECK:       [[YES]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
start:
  br i1 %c, label %yes, label %no
no:
  ret void
yes:
  ret void
}
