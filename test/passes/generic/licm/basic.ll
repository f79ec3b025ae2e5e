; RUN: passmill -S -passes=licm %s | FileCheck %s

; CHECK-LABEL: @nest(
; CHECK-NEXT: entry:
; CHECK-NEXT: %k = mul i32 %a, %b
; CHECK: outer:
; CHECK: %row = add i32 %k, %i
; CHECK-NEXT: %in = load i32, ptr %source
; CHECK: inner:
; CHECK-NEXT: %again = load i32, ptr %target
; CHECK-NEXT: %mask = call i32 @ballot()
; CHECK: guarded:
; CHECK-NEXT: %quotient = sdiv i32 %a, %b
define void @nest(i1 %c, i32 %a, i32 %b, ptr noalias %source, ptr noalias %target) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %row, %latch ]
  br label %inner
inner:
  %k = mul i32 %a, %b
  %row = add i32 %k, %i
  %in = load i32, ptr %source
  %again = load i32, ptr %target
  %mask = call i32 @ballot()
  br i1 %c, label %guarded, label %latch
guarded:
  %quotient = sdiv i32 %a, %b
  store i32 %quotient, ptr %target
  br label %inner
latch:
  br i1 %c, label %outer, label %end
end:
  ret void
}

; Another lane may write to the flag ahead of the barrier.
; CHECK-LABEL: @across_barrier(
; CHECK: loop:
; CHECK-NEXT: load i1
define void @across_barrier(ptr addrspace(3) %flag) {
entry:
  br label %loop
loop:
  %done = load i1, ptr addrspace(3) %flag
  call void @barrier()
  br i1 %done, label %end, label %loop
end:
  ret void
}

declare i32 @ballot() convergent nounwind willreturn memory(none)
declare void @barrier() convergent nounwind
