; Of debug info, the line numbers survive.
; RUN: passmill llc %s -o - | FileCheck %s
; RUN: passmill llvm-spirv %s -o %t.spv
; RUN: passmill llvm-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=BACK

; CHECK: [[FILE:%.*]] = OpString "/src/twice.cl"
; CHECK: OpLine [[FILE]] 4 12
; CHECK-NEXT: OpIAdd
; BACK: add i32 %x, %x, !dbg [[AT:![0-9]+]]
; BACK: [[AT]] = !DILocation(line: 4, column: 12,

target triple = "spirv64-unknown-unknown"

define spir_func i32 @twice(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(), !5)
  %r = add i32 %x, %x, !dbg !5
  ret i32 %r, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 4, column: 12, scope: !3)
!6 = !DILocalVariable(name: "x", arg: 1, scope: !3, file: !1, line: 3)
