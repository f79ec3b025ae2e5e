; RUN: passmill -S -O2 %s | FileCheck %s --implicit-check-not=alloca

; The bound and the index are constant only after inlining.
define internal i32 @sum(i32 %half, i32 %pick, i32 %x) {
entry:
  %items = alloca [4 x i32]
  %count = shl i32 %half, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %item = getelementptr [4 x i32], ptr %items, i32 0, i32 %i
  %value = mul i32 %x, %i
  store i32 %value, ptr %item
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %end
end:
  %index = sext i32 %pick to i64
  %picked = getelementptr [4 x i32], ptr %items, i64 0, i64 %index
  %result = load i32, ptr %picked
  ret i32 %result
}

; CHECK-LABEL: @constant_arguments(
; CHECK-NEXT: mul i32 %x, 3
; CHECK-NEXT: ret i32
define i32 @constant_arguments(i32 %x) {
  %r = call i32 @sum(i32 2, i32 3, i32 %x)
  ret i32 %r
}

; instcombine frees the slot, and then runs again.
; CHECK-LABEL: @index_cancels(
; CHECK-NEXT: add i32 %x, 3
; CHECK-NEXT: ret i32
define i32 @index_cancels(i32 %x, i64 %i) {
  %items = alloca [2 x i32]
  %first = add i32 %x, 1
  store i32 %first, ptr %items
  %zero = sub i64 %i, %i
  %item = getelementptr i32, ptr %items, i64 %zero
  %read = load i32, ptr %item
  %r = add i32 %read, 2
  ret i32 %r
}

; A function with one call is optimized in its caller, even where that is a mere wrapper.
define internal i32 @once(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %a, 2
  ret i32 %b
}

; CHECK-LABEL: @wrapper(
; CHECK-NEXT: add i32 %x, 3
; CHECK-NEXT: ret i32
define i32 @wrapper(i32 %x) {
  %r = call i32 @once(i32 %x)
  ret i32 %r
}

; It is still optimized if its call stays.
; CHECK-LABEL: define internal i32 @stays(
; CHECK-NEXT: add i32 %x, 3
; CHECK-NEXT: ret i32
define internal i32 @stays(i32 %x) {
  %a = add i32 %x, 1
  %b = add i32 %a, 2
  ret i32 %b
}

define i32 @keeps_call(i32 %x) {
  %r = call i32 @stays(i32 %x) noinline
  ret i32 %r
}
