; RUN: passmill -S -passes=mem2reg %s | FileCheck %s

; CHECK-LABEL: @sum(
; CHECK-NOT: alloca
; CHECK: head:
; CHECK-NEXT: %i.0 = phi i32 [ 0, %entry ], [ %next, %body ]
; CHECK-NOT: phi
; CHECK: %next = add i32 %i.0, %n
; CHECK: ret i32 %i.0
define i32 @sum(i32 %n) {
entry:
  %i = alloca i32
  %step = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %a = load i32, ptr %i
  %more = icmp slt i32 %a, 100
  br i1 %more, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(i64 4, ptr %step)
  store i32 %n, ptr %step
  %s = load i32, ptr %step
  %next = add i32 %a, %s
  store i32 %next, ptr %i
  br label %head
exit:
  %r = load i32, ptr %i
  ret i32 %r
}

; CHECK-LABEL: @through_pointer(
; CHECK-NEXT: ret i32 7
define i32 @through_pointer() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: %escapes = alloca
; CHECK-NEXT: %volatile = alloca
; CHECK-NEXT: %punned = alloca
define float @left_alone() {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  call void @use(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store i32 1, ptr %punned
  %r = load float, ptr %punned
  ret float %r
}

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(i64, ptr)

; Where the slot was never written the result is undef, and %y may be poison.
; CHECK-LABEL: @unwritten(
; CHECK: phi i32 [ undef, %entry ], [ %y, %then ]
define i32 @unwritten(i1 %c, i32 %x) {
entry:
  %slot = alloca i32
  %y = add nsw i32 %x, 1
  br i1 %c, label %then, label %end
then:
  store i32 %y, ptr %slot
  br label %end
end:
  %r = load i32, ptr %slot
  ret i32 %r
}
