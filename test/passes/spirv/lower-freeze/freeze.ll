; What is frozen has one value, so undefined sources become zero.
; RUN: passmill -S -passes=spirv-lower-freeze %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @of_value(i32 %x) {
; CHECK-LABEL: define i32 @of_value(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
  %f = freeze i32 %x
  ret i32 %f
}

define i32 @of_undef() {
; CHECK-LABEL: define i32 @of_undef(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[D:%.*]] = sub i32 0, 0
; CHECK-NEXT:    ret i32 [[D]]
; CHECK-NEXT:  }
  %f = freeze i32 undef
  %d = sub i32 %f, %f
  ret i32 %d
}

define i32 @through_select(i1 %c, i32 %x) {
; CHECK-LABEL: define i32 @through_select(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = select i1 [[C]], i32 [[X]], i32 0
; CHECK-NEXT:    ret i32 [[S]]
; CHECK-NEXT:  }
  %s = select i1 %c, i32 %x, i32 poison
  %f = freeze i32 %s
  ret i32 %f
}

define i32 @left_alone(i1 %c, i32 %x) {
; CHECK-LABEL: define i32 @left_alone(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = select i1 [[C]], i32 [[X]], i32 poison
; CHECK-NEXT:    ret i32 [[S]]
; CHECK-NEXT:  }
  %s = select i1 %c, i32 %x, i32 poison
  ret i32 %s
}
