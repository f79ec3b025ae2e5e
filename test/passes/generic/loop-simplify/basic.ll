; RUN: passmill -S -passes=loop-simplify %s | FileCheck %s

; CHECK-LABEL: @ragged(
; CHECK: br i1 %c, label %loop.preheader, label %end
; CHECK: loop:
; CHECK-NEXT: phi i32 [ 0, %loop.preheader ], [ %i.ph, %loop.backedge ]
; CHECK: br i1 %c, label %loop.backedge, label %end.loopexit{{$}}
; CHECK: loop.backedge:
; CHECK-NEXT: %i.ph = phi i32 [ 1, %loop ], [ 2, %more ]
; CHECK-NEXT: br label %loop, !llvm.loop
define void @ragged(i1 %c) {
entry:
  br i1 %c, label %loop, label %end
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ], [ 2, %more ]
  br i1 %c, label %loop, label %more
more:
  br i1 %c, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

; CHECK-LABEL: @simple(
; CHECK-NOT: {{preheader|backedge|loopexit}}
define void @simple(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}
!0 = distinct !{!0}
