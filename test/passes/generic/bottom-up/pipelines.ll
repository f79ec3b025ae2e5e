; RUN: passmill -S -O0 %s | FileCheck %s --check-prefix=O0
; RUN: passmill -S -O1 %s | FileCheck %s --check-prefixes=CHECK,O1
; RUN: passmill -S -O2 %s | FileCheck %s --check-prefixes=CHECK,O2
; RUN: passmill -S -passes='default<O2>' %s | FileCheck %s --check-prefixes=CHECK,O2

; CHECK-NOT: @scale(
define internal i32 @scale(ptr %value, i32 %factor) {
  %x = load i32, ptr %value
  %y = mul i32 %x, %factor
  ret i32 %y
}

define internal void @body(ptr %out, i32 %a, i32 %b) alwaysinline {
entry:
  %slot = alloca i32
  br label %loop
loop:
  store i32 %a, ptr %slot
  %scaled = call i32 @scale(ptr %slot, i32 %b)
  %more = call i1 @emit(i32 %scaled)
  br i1 %more, label %loop, label %end
end:
  ret void
}

; O0-LABEL: define spir_kernel void @kernel(
; O0: call i32 @scale(
; CHECK-LABEL: define spir_kernel void @kernel(
; CHECK-NOT: alloca
; O1: loop.i:
; CHECK: mul i32 %a, %b
; O2: loop.i:
; CHECK: call i1 @emit(
define spir_kernel void @kernel(ptr %out, i32 %a, i32 %b) {
  call void @body(ptr %out, i32 %a, i32 %b)
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: %dead = alloca i32
define void @left_alone() noinline optnone {
  %dead = alloca i32
  ret void
}

declare i1 @emit(i32)
