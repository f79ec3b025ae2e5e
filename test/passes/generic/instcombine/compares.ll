; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define i1 @usual_form(i32 %x) {
; CHECK-LABEL: define i1 @usual_form(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp sgt i32 [[X]], 4
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = icmp sle i32 5, %x
  ret i1 %r
}

define i1 @boolean_round_trip(i32 %x, i32 %y) {
; CHECK-LABEL: define i1 @boolean_round_trip(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp sge i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %c = icmp slt i32 %x, %y
  %w = zext i1 %c to i32
  %r = icmp eq i32 %w, 0
  ret i1 %r
}

define i1 @moved_constant(i32 %x) {
; CHECK-LABEL: define i1 @moved_constant(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp slt i32 [[X]], 4
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %s = add nsw i32 %x, 1
  %r = icmp slt i32 %s, 5
  ret i1 %r
}

define i1 @sum_may_wrap(i32 %x) {
; CHECK-LABEL: define i1 @sum_may_wrap(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = add i32 [[X]], 1
; CHECK-NEXT:    [[R:%.*]] = icmp slt i32 [[S]], 5
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %s = add i32 %x, 1
  %r = icmp slt i32 %s, 5
  ret i1 %r
}

define i1 @difference(i32 %x, i32 %y) {
; CHECK-LABEL: define i1 @difference(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp eq i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %d = sub i32 %x, %y
  %r = icmp eq i32 %d, 0
  ret i1 %r
}

define i1 @negated(float %x) {
; CHECK-LABEL: define i1 @negated(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = fcmp ule float [[X]], -2.000000e+00
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %n = fneg float %x
  %c = fcmp olt float %n, 2.0
  %r = xor i1 %c, true
  ret i1 %r
}

define i1 @merged(i32 %x, i32 %y) {
; CHECK-LABEL: define i1 @merged(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = icmp sle i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %a = icmp slt i32 %x, %y
  %b = icmp eq i32 %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}

define i1 @range(i32 %x) {
; CHECK-LABEL: define i1 @range(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[X]], -4
; CHECK-NEXT:    [[R:%.*]] = icmp ult i32 [[TMP1]], 4
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %a = icmp sgt i32 %x, 3
  %b = icmp slt i32 %x, 8
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
