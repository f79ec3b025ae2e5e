; RUN: passmill -S -passes=sccp %s | FileCheck %s

define i32 @round_a_loop(i1 %c) {
; CHECK-LABEL: define i32 @round_a_loop(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    br label %[[LATCH:.*]]
; CHECK:       [[LATCH]]:
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 1
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %one = icmp eq i32 %x, 1
  br i1 %one, label %latch, label %never
never:
  br label %latch
latch:
  %y = phi i32 [ %x, %loop ], [ 2, %never ]
  br i1 %c, label %loop, label %end
end:
  ret i32 %y
}

define i32 @switch() {
; CHECK-LABEL: define i32 @switch(
; CHECK-SAME:  ) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[TWO:.*]]
; CHECK:       [[TWO]]:
; CHECK-NEXT:    ret i32 20
; CHECK-NEXT:  }
entry:
  %k = add i32 1, 1
  switch i32 %k, label %other [ i32 2, label %two ]
two:
  ret i32 20
other:
  ret i32 0
}

define i32 @counter(i1 %c) {
; CHECK-LABEL: define i32 @counter(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[N:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[N]] = add i32 [[I]], 1
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 [[N]]
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %n, %loop ]
  %n = add i32 %i, 1
  br i1 %c, label %loop, label %end
end:
  ret i32 %n
}
