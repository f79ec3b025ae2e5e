; RUN: passmill -S -passes=jump-threading %s | FileCheck %s

; CHECK-LABEL: @decided(
; CHECK: br i1 %c, label %join.thread, label %other
; CHECK: join.thread:
; CHECK-NEXT: br label %no
; CHECK: no:
; CHECK-NEXT: [[V:%.*]] = phi i32 [ 1, %join.thread ], [ %v, %join ]
; CHECK-NEXT: ret i32 [[V]]
define i32 @decided(i1 %c, i1 %x) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %go = phi i1 [ false, %entry ], [ %x, %other ]
  %v = phi i32 [ 1, %entry ], [ 2, %other ]
  br i1 %go, label %yes, label %no
yes:
  ret i32 0
no:
  ret i32 %v
}

; CHECK-LABEL: @barrier_stays(
; CHECK-NOT: thread
define i32 @barrier_stays(i1 %c, i1 %x) {
entry:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %go = phi i1 [ false, %entry ], [ %x, %other ]
  call void @barrier()
  br i1 %go, label %yes, label %no
yes:
  ret i32 0
no:
  ret i32 1
}

declare void @barrier() convergent
