; RUN: passmill -S -passes=check-debugify %s 2>&1 | FileCheck %s

; CHECK: WARNING: Instruction with empty DebugLoc in function f --  ret void
; CHECK-NEXT: ERROR: dbg.value operand has size 32, but its variable has size 64:
; CHECK-NEXT: WARNING: Missing line 1
; CHECK-NEXT: WARNING: Missing variable 1
; CHECK-NEXT: CheckModuleDebugify: FAIL
define void @f(float %a) !dbg !3 {
    #dbg_value(float %a, !7, !DIExpression(), !6)
  ret void
}

!llvm.debugify = !{!9, !9}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocalVariable(name: "1", scope: !3, file: !1, line: 1, type: !8)
!8 = !DIBasicType(name: "ty64", size: 64, encoding: DW_ATE_unsigned)
!9 = !{i32 1}
