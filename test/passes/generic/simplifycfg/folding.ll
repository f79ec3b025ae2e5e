; RUN: passmill -S -passes=simplifycfg %s | FileCheck %s

; CHECK-LABEL: @known(
; CHECK-NEXT: entry:
; CHECK-NEXT: call void @effect(i32 1)
; CHECK-NEXT: ret i32 1
define i32 @known() {
entry:
  br i1 true, label %a, label %b
a:
  call void @effect(i32 1)
  br label %end
b:
  call void @effect(i32 2)
  br label %end
end:
  %r = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

; CHECK-LABEL: @switch_to_branch(
; CHECK: %cond = icmp eq i32 %x, 1
; CHECK-NEXT: br i1 %cond, label %a, label %end
define void @switch_to_branch(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 1, label %a  i32 2, label %empty  i32 3, label %end ]
a:
  call void @effect(i32 1)
  br label %end
empty:
  br label %end
never:
  unreachable
end:
  ret void
}

; The loop's hints follow its back edge.
; CHECK-LABEL: @latch(
; CHECK: br i1 %c, label %loop, label %end, !llvm.loop
define void @latch(i1 %c) {
entry:
  br label %loop
loop:
  call void @effect(i32 1)
  br i1 %c, label %latch, label %end
latch:
  br label %loop, !llvm.loop !0
end:
  ret void
}

; CHECK-LABEL: @named_block(
; CHECK: br label %merge
; CHECK: merge:
define ptr @named_block() {
  br label %merge
merge:
  ret ptr blockaddress(@named_block, %merge)
}

declare void @effect(i32)
!0 = distinct !{!0}
