; RUN: passmill -passes=dce -S %s | FileCheck %s

; CHECK-LABEL: @chain(
; CHECK-NEXT: ret i32 %x
define i32 @chain(i32 %x, ptr %p) {
  %a = load i32, ptr %p
  %b = call i32 @llvm.smax.i32(i32 %a, i32 %x)
  %c = call i32 @pure(i32 %b)
  ret i32 %x
}

; CHECK-LABEL: @effects(
; CHECK-NEXT: load volatile
; CHECK-NEXT: load atomic
; CHECK-NEXT: atomicrmw
; CHECK-NEXT: call i32 @unknown
; CHECK-NEXT: call i32 @may_not_return
; CHECK-NEXT: ret void
define void @effects(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p acquire, align 4
  %c = atomicrmw add ptr %p, i32 0 monotonic
  %d = call i32 @unknown()
  %e = call i32 @may_not_return()
  ret void
}

declare i32 @llvm.smax.i32(i32, i32)
declare i32 @pure(i32) nounwind willreturn memory(read)
declare i32 @unknown()
declare i32 @may_not_return() nounwind memory(none)
