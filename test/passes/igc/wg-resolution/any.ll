; RUN: passmill -S %s -passes=igc-wg-resolution | FileCheck %s

; CHECK: %[[ANY:.*]] = call i32 @llvm.genx.GenISA.WorkGroupAny(i32 %x)
; CHECK-NEXT: call i32 @other(i32 %[[ANY]])
define i32 @f(i32 %x) {
  %any = call i32 @__builtin_IB_work_group_any(i32 %x)
  %y = call i32 @other(i32 %any)
  ret i32 %y
}

declare i32 @__builtin_IB_work_group_any(i32)
declare i32 @other(i32)
