; RUN: passmill -S -passes='gvn<skips-untouched>' %s | FileCheck %s

; Only the user of a value that gvn replaces is simplified.
; CHECK-LABEL: @f(
; CHECK-NEXT: %kept = add i32 %x, 0
; CHECK-NEXT: call void @use(i32 %kept, i32 0)
define void @f(i32 %x, i32 %y) {
  %kept = add i32 %x, 0
  %a = mul i32 %x, %y
  %b = mul i32 %y, %x
  %zero = sub i32 %a, %b
  call void @use(i32 %kept, i32 %zero)
  ret void
}

declare void @use(i32, i32)
