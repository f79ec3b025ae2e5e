; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define float @chain(i8 %x) {
; CHECK-LABEL: define float @chain(
; CHECK-SAME:  i8 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = uitofp i8 [[X]] to float
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %a = zext i8 %x to i16
  %b = sext i16 %a to i32
  %r = sitofp i32 %b to float
  ret float %r
}

define i16 @shorter(i8 %x) {
; CHECK-LABEL: define i16 @shorter(
; CHECK-SAME:  i8 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sext i8 [[X]] to i16
; CHECK-NEXT:    ret i16 [[R]]
; CHECK-NEXT:  }
  %a = sext i8 %x to i32
  %r = trunc i32 %a to i16
  ret i16 %r
}

define i32 @mask(i32 %x) {
; CHECK-LABEL: define i32 @mask(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = and i32 [[X]], 255
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = trunc i32 %x to i8
  %r = zext i8 %a to i32
  ret i32 %r
}

define i8 @narrow(i8 %x, i8 %y) {
; CHECK-LABEL: define i8 @narrow(
; CHECK-SAME:  i8 [[X:%.*]], i8 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = add i8 [[X]], [[Y]]
; CHECK-NEXT:    ret i8 [[R]]
; CHECK-NEXT:  }
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %s = add nsw i32 %a, %b
  %r = trunc i32 %s to i8
  ret i8 %r
}

define i32 @logic(i1 %x, i1 %y) {
; CHECK-LABEL: define i32 @logic(
; CHECK-SAME:  i1 [[X:%.*]], i1 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = and i1 [[X]], [[Y]]
; CHECK-NEXT:    [[R:%.*]] = zext i1 [[TMP1]] to i32
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = zext i1 %x to i32
  %b = zext i1 %y to i32
  %r = and i32 %a, %b
  ret i32 %r
}

define ptr addrspace(1) @spaces(ptr addrspace(1) %p) {
; CHECK-LABEL: define ptr addrspace(1) @spaces(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]]) {
; CHECK-NEXT:    ret ptr addrspace(1) [[P]]
; CHECK-NEXT:  }
  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %r = addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
  ret ptr addrspace(1) %r
}

; Only two bits are needed, but no i2 may come of that.
define i32 @no_new_width(i32 %x) {
; CHECK-LABEL: define i32 @no_new_width(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = and i32 [[X]], 3
; CHECK-NEXT:    switch i32 [[A]], label %[[OTHER:.*]] [
; CHECK-NEXT:      i32 1, label %[[ONE:.*]]
; CHECK-NEXT:    ]
; CHECK:       [[ONE]]:
; CHECK-NEXT:    ret i32 1
; CHECK:       [[OTHER]]:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
  %a = and i32 %x, 3
  switch i32 %a, label %other [ i32 1, label %one ]
one:
  ret i32 1
other:
  ret i32 0
}
