; Kernels have vectors of 2, 3, 4, 8 and 16 lanes only.
; RUN: passmill -S -passes=spirv-legalize-vectors %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @five(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @five(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[X]], 5
; CHECK-NEXT:    ret i32 [[TMP1]]
; CHECK-NEXT:  }
  %v = insertelement <5 x i32> zeroinitializer, i32 %x, i32 4
  %w = add <5 x i32> %v, <i32 1, i32 2, i32 3, i32 4, i32 5>
  %r = extractelement <5 x i32> %w, i32 4
  ret i32 %r
}

define void @one(ptr %p) {
; CHECK-LABEL: define void @one(
; CHECK-SAME:  ptr [[P:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = load float, ptr [[P]], align 4
; CHECK-NEXT:    [[TMP2:%.*]] = fneg float [[TMP1]]
; CHECK-NEXT:    store float [[TMP2]], ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %v = load <1 x float>, ptr %p, align 4
  %w = fneg <1 x float> %v
  store <1 x float> %w, ptr %p, align 4
  ret void
}

define <8 x i32> @left_alone(<8 x i32> %v) {
; CHECK-LABEL: define <8 x i32> @left_alone(
; CHECK-SAME:  <8 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = add <8 x i32> [[V]], [[V]]
; CHECK-NEXT:    ret <8 x i32> [[W]]
; CHECK-NEXT:  }
  %w = add <8 x i32> %v, %v
  ret <8 x i32> %w
}
