; RUN: passmill -S -passes=debugify %s | FileCheck %s
; RUN: passmill -S -passes='debugify<level=locations>' %s | FileCheck %s --check-prefix=BARE
; RUN: passmill -S -passes=debugify,debugify %s 2>&1 | FileCheck %s --check-prefix=TWICE

; TWICE: ModuleDebugify: Skipping module with debug info
; BARE: add i32 %a, 1, !dbg
; BARE-NOT: llvm.dbg.value

; CHECK: %x = add i32 %a, 1, !dbg [[LINE:![0-9]+]]
; CHECK-NEXT: call void @llvm.dbg.value(metadata i32 %x, metadata [[X:![0-9]+]], metadata !DIExpression()), !dbg [[LINE]]
define i32 @f(i32 %a) {
  %x = add i32 %a, 1
  ret i32 %x
}

; CHECK-LABEL: @no_values(
; CHECK-NEXT: @llvm.dbg.value(metadata i32 0,
define void @no_values() {
  ret void
}

; CHECK: define weak void @replaceable() {
define weak void @replaceable() {
  ret void
}

; CHECK: !llvm.debugify = !{[[LINES:![0-9]+]], [[VARIABLES:![0-9]+]]}
; CHECK: [[LINES]] = !{i32 3}
; CHECK: [[VARIABLES]] = !{i32 2}
; CHECK: [[X]] = !DILocalVariable(name: "1", scope: {{.*}}, line: 1, type: [[TYPE:![0-9]+]])
; CHECK: [[TYPE]] = !DIBasicType(name: "ty32", size: 32, encoding: DW_ATE_unsigned)
; CHECK: [[LINE]] = !DILocation(line: 1, column: 1,
