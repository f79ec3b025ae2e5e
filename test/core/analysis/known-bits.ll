; RUN: passmill -disable-output -passes='print<known-bits>' %s 2>&1 | FileCheck %s

; CHECK: %low: 00000???
; CHECK-NEXT: %scaled: 000???00
; CHECK-NEXT: %odd: 000???01
; CHECK-NEXT: %id: 0000????
; CHECK-NEXT: %i: 0?????00
; CHECK-NEXT: %wraps: ??????00
define void @bits(i8 %x, ptr %p) {
entry:
  %low = and i8 %x, 7
  %scaled = shl i8 %low, 2
  %odd = add i8 %scaled, 1
  %id = load i8, ptr %p, !range !{i8 0, i8 16}
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %wraps = phi i8 [ 0, %entry ], [ %wraps.next, %loop ]
  %i.next = add nsw i8 %i, 4
  %wraps.next = add i8 %wraps, 4
  br label %loop
}
