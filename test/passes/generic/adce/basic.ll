; RUN: passmill -S -passes=adce %s | FileCheck %s

; CHECK-LABEL: @counted(
; CHECK-NOT: {{phi|br i1|body}}
; CHECK: ret void
define void @counted(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %end
body:
  %next = add nsw i32 %i, 1
  br label %head
end:
  ret void
}

; It may never end.
; CHECK-LABEL: @waits(
; CHECK-NOT: %unused
; CHECK: br i1 %done
define void @waits(ptr %p) {
entry:
  br label %head
head:
  %unused = phi i32 [ 0, %entry ], [ %unused.next, %head ]
  %unused.next = add i32 %unused, 1
  %done = load i1, ptr %p
  br i1 %done, label %end, label %head
end:
  ret void
}

; CHECK-LABEL: @decides_phi(
; CHECK: br i1 %c
define i32 @decides_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}
