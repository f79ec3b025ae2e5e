; RUN: passmill -S -passes=debugify,adce,check-debugify %s 2>&1 | FileCheck %s
; RUN: passmill -S -passes=check-debugify %s 2>&1 | FileCheck %s --check-prefix=PLAIN

; PLAIN: CheckModuleDebugify: Skipping module without debugify metadata
; CHECK: WARNING: Missing line 1
; CHECK-NEXT: CheckModuleDebugify: PASS
define i32 @f(i32 %a) {
  %dead = add i32 %a, 1
  ret i32 %a
}
