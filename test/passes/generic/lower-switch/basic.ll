; RUN: passmill -S -passes=lower-switch %s | FileCheck %s

; CHECK-LABEL: @ranges(
; CHECK: %Pivot = icmp slt i32 %x, 7
; CHECK: [[OFFSET:%.*]] = sub i32 %x, -1
; CHECK-NEXT: icmp ule i32 [[OFFSET]], 2
; CHECK: icmp eq i32 %x, 7
; CHECK: %r = phi i32 [ 1, %a ], [ 2, %b ], [ 0, %LeafBlock ], [ 0, %LeafBlock1 ]{{$}}
define i32 @ranges(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 7, label %b  i32 0, label %a  i32 -1, label %a  i32 1, label %a  i32 9, label %end ]
a:
  br label %end
b:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

; CHECK-LABEL: @no_cases(
; CHECK-NEXT: br label %end
define void @no_cases(i32 %x) {
  switch i32 %x, label %end []
end:
  ret void
}
