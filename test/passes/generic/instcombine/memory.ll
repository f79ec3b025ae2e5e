; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define ptr @field(ptr %p, i64 %i) {
; CHECK-LABEL: define ptr @field(
; CHECK-SAME:  ptr [[P:%.*]], i64 [[I:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = getelementptr inbounds { i32, float }, ptr [[P]], i64 [[I]], i32 1
; CHECK-NEXT:    ret ptr [[R]]
; CHECK-NEXT:  }
  %e = getelementptr inbounds { i32, float }, ptr %p, i64 %i
  %r = getelementptr inbounds { i32, float }, ptr %e, i32 0, i32 1
  ret ptr %r
}

define ptr @neighbour(ptr %p, i32 %i) {
; CHECK-LABEL: define ptr @neighbour(
; CHECK-SAME:  ptr [[P:%.*]], i32 [[I:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = sext i32 [[I]] to i64
; CHECK-NEXT:    [[TMP2:%.*]] = getelementptr float, ptr [[P]], i64 [[TMP1]]
; CHECK-NEXT:    [[R:%.*]] = getelementptr float, ptr [[TMP2]], i64 3
; CHECK-NEXT:    ret ptr [[R]]
; CHECK-NEXT:  }
  %s = add nsw i32 %i, 1
  %w = sext i32 %s to i64
  %e = getelementptr inbounds float, ptr %p, i64 %w
  %r = getelementptr float, ptr %e, i64 2
  ret ptr %r
}

define ptr @index_may_wrap(ptr %p, i32 %i) {
; CHECK-LABEL: define ptr @index_may_wrap(
; CHECK-SAME:  ptr [[P:%.*]], i32 [[I:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = add i32 [[I]], 1
; CHECK-NEXT:    [[W:%.*]] = sext i32 [[S]] to i64
; CHECK-NEXT:    [[R:%.*]] = getelementptr float, ptr [[P]], i64 [[W]]
; CHECK-NEXT:    ret ptr [[R]]
; CHECK-NEXT:  }
  %s = add i32 %i, 1
  %w = sext i32 %s to i64
  %r = getelementptr float, ptr %p, i64 %w
  ret ptr %r
}

define i32 @choice_of_slots(i1 %c) {
; CHECK-LABEL: define i32 @choice_of_slots(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = alloca i32, align 4
; CHECK-NEXT:    [[B:%.*]] = alloca i32, align 4
; CHECK-NEXT:    call void @fill(ptr [[A]], ptr [[B]])
; CHECK-NEXT:    [[TMP1:%.*]] = load i32, ptr [[A]], align 4
; CHECK-NEXT:    [[TMP2:%.*]] = load i32, ptr [[B]], align 4
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i32 [[TMP1]], i32 [[TMP2]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = alloca i32
  %b = alloca i32
  call void @fill(ptr %a, ptr %b)
  %p = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @choice_may_fault(i1 %c, ptr %a, ptr %b) {
; CHECK-LABEL: define i32 @choice_may_fault(
; CHECK-SAME:  i1 [[C:%.*]], ptr [[A:%.*]], ptr [[B:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = select i1 [[C]], ptr [[A]], ptr [[B]]
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %p = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

define void @idle(ptr %p) {
; CHECK-LABEL: define void @idle(
; CHECK-SAME:  ptr [[P:%.*]]) {
; CHECK-NEXT:    store volatile i32 poison, ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  store i32 poison, ptr %p
  store volatile i32 poison, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 false)
  ret void
}

declare void @fill(ptr, ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
