; An odd width is computed in the next larger one, and extended as each operation needs.
; RUN: passmill -S -passes=spirv-legalize-integers %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @wraps(i32 %x) {
; CHECK-LABEL: define i32 @wraps(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = and i32 [[X]], 16777215
; CHECK-NEXT:    [[T:%.*]] = trunc i32 [[TMP1]] to i24
; CHECK-NEXT:    [[TMP2:%.*]] = zext i24 [[T]] to i32
; CHECK-NEXT:    [[TMP3:%.*]] = add i32 [[TMP2]], 1
; CHECK-NEXT:    [[TMP4:%.*]] = and i32 [[TMP3]], 16777215
; CHECK-NEXT:    [[S:%.*]] = trunc i32 [[TMP4]] to i24
; CHECK-NEXT:    [[TMP5:%.*]] = zext i24 [[S]] to i32
; CHECK-NEXT:    [[TMP6:%.*]] = shl i32 [[TMP5]], 8
; CHECK-NEXT:    [[TMP7:%.*]] = ashr i32 [[TMP6]], 8
; CHECK-NEXT:    [[TMP8:%.*]] = sdiv i32 [[TMP7]], -3
; CHECK-NEXT:    [[TMP9:%.*]] = and i32 [[TMP8]], 16777215
; CHECK-NEXT:    [[Q:%.*]] = trunc i32 [[TMP9]] to i24
; CHECK-NEXT:    [[R:%.*]] = zext i24 [[Q]] to i32
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %t = trunc i32 %x to i24
  %s = add i24 %t, 1
  %q = sdiv i24 %s, -3
  %r = zext i24 %q to i32
  ret i32 %r
}

define i32 @switched(i32 %x) {
; CHECK-LABEL: define i32 @switched(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    [[TMP0:%.*]] = trunc i32 [[X]] to i8
; CHECK-NEXT:    [[TMP1:%.*]] = and i8 [[TMP0]], 3
; CHECK-NEXT:    [[T:%.*]] = trunc i8 [[TMP1]] to i2
; CHECK-NEXT:    switch i2 [[T]], label %[[OTHER:.*]] [
; CHECK-NEXT:      i2 -1, label %[[THREE:.*]]
; CHECK-NEXT:    ]
; CHECK:       [[THREE]]:
; CHECK-NEXT:    ret i32 3
; CHECK:       [[OTHER]]:
; CHECK-NEXT:    ret i32 0
; CHECK-NEXT:  }
start:
  %t = trunc i32 %x to i2
  switch i2 %t, label %other [ i2 -1, label %three ]
three:
  ret i32 3
other:
  ret i32 0
}

define i16 @left_alone(i16 %x) {
; CHECK-LABEL: define i16 @left_alone(
; CHECK-SAME:  i16 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = add i16 [[X]], 1
; CHECK-NEXT:    ret i16 [[R]]
; CHECK-NEXT:  }
  %r = add i16 %x, 1
  ret i16 %r
}
