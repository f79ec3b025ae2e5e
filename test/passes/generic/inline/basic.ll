; RUN: passmill -S -passes=inline %s | FileCheck %s
; RUN: passmill -S -passes='inline<threshold=-100000>' %s | FileCheck %s --check-prefix=NONE

; CHECK-NOT: @pick(
; NONE: call i32 @pick(
define internal i32 @pick(i1 %c) {
entry:
  %slot = alloca i32
  tail call void @use(ptr %slot)
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: entry:
; CHECK-NEXT: %slot.i = alloca i32
; CHECK: next:
; CHECK-NEXT: {{^}}  call void @use(ptr %slot.i)
; CHECK: pick.exit:
; CHECK-NEXT: %r = phi i32 [ 1, %yes.i ], [ 2, %no.i ]
define i32 @caller(i1 %c) {
entry:
  br label %next
next:
  %r = call i32 @pick(i1 %c)
  ret i32 %r
}

define internal void @writes_copy(ptr byval(i64) %p) {
  store i64 0, ptr %p
  ret void
}

; CHECK-LABEL: @by_value(
; CHECK-NEXT: %p = alloca i64
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
; CHECK-NEXT: store i64 0, ptr %p
define void @by_value(ptr %q) {
  call void @writes_copy(ptr byval(i64) %q)
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}
define weak void @replaceable() {
  ret void
}
define void @marked() noinline {
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: call void @recursive()
; CHECK-NEXT: call void @replaceable()
; CHECK-NEXT: call void @marked()
define void @left_alone() {
  call void @recursive()
  call void @replaceable()
  call void @marked()
  ret void
}

declare void @use(ptr)
