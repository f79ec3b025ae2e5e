; RUN: passmill -S -passes=mem2reg %s | FileCheck %s

; CHECK-NOT: dbg_declare
; CHECK: #dbg_value(i32 1, [[X:![0-9]+]],
; CHECK: #dbg_value(i32 2, [[X]],
; CHECK: %x.0 = phi
; CHECK-NEXT: #dbg_value(i32 %x.0, [[X]],
define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !5, !DIExpression(), !6)
  store i32 1, ptr %x
  br i1 %c, label %then, label %end
then:
  store i32 2, ptr %x
  br label %end
end:
  %r = load i32, ptr %x
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 2, scope: !3)
