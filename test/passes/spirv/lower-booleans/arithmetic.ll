; A SPIR-V boolean is no number. As a signed i1, true is -1.
; RUN: passmill -S -passes=spirv-lower-booleans %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i1 @sum(i1 %a, i1 %b) {
; CHECK-LABEL: define i1 @sum(
; CHECK-SAME:  i1 [[A:%.*]], i1 [[B:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = xor i1 [[A]], [[B]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = add i1 %a, %b
  ret i1 %r
}

define i1 @signed_less(i1 %a, i1 %b) {
; CHECK-LABEL: define i1 @signed_less(
; CHECK-SAME:  i1 [[A:%.*]], i1 [[B:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = select i1 [[A]], i32 -1, i32 0
; CHECK-NEXT:    [[TMP2:%.*]] = select i1 [[B]], i32 -1, i32 0
; CHECK-NEXT:    [[R:%.*]] = icmp slt i32 [[TMP1]], [[TMP2]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = icmp slt i1 %a, %b
  ret i1 %r
}

define float @to_float(i1 %a) {
; CHECK-LABEL: define float @to_float(
; CHECK-SAME:  i1 [[A:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = select i1 [[A]], i32 -1, i32 0
; CHECK-NEXT:    [[R:%.*]] = sitofp i32 [[TMP1]] to float
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %r = sitofp i1 %a to float
  ret float %r
}

define i1 @low_bit(i32 %x) {
; CHECK-LABEL: define i1 @low_bit(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = and i32 [[X]], 1
; CHECK-NEXT:    [[R:%.*]] = icmp ne i32 [[TMP1]], 0
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = trunc i32 %x to i1
  ret i1 %r
}

define i1 @left_alone(i1 %a, i1 %b) {
; CHECK-LABEL: define i1 @left_alone(
; CHECK-SAME:  i1 [[A:%.*]], i1 [[B:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = and i1 [[A]], [[B]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = and i1 %a, %b
  ret i1 %r
}
