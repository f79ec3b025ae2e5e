; RUN: passmill -S -passes=fix-irreducible %s | FileCheck %s
; RUN: passmill -disable-output -passes='print<loops>,fix-irreducible,print<loops>' %s 2>&1 | FileCheck %s --check-prefix=LOOPS

; LOOPS: The control flow is irreducible
; LOOPS: Loop at depth 1 containing: %irr.guard<header>
; LOOPS-NOT: irreducible

; CHECK-LABEL: @two_entries(
; CHECK: irr.guard:
; CHECK: switch i32 %irr.target.0, label %a [
; CHECK-NEXT: i32 1, label %b
; CHECK-COUNT-1: call void @barrier()
; CHECK-NOT: call void @barrier()
define i32 @two_entries(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i32 [ 1, %entry ], [ %y, %b ]
  call void @barrier()
  br label %b
b:
  %y = phi i32 [ 2, %entry ], [ %x, %a ]
  br i1 %d, label %a, label %exit
exit:
  ret i32 %y
}

; CHECK-LABEL: @loop(
; CHECK-NOT: irr.guard
define void @loop(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

declare void @barrier() convergent
