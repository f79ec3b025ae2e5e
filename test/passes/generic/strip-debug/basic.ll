; RUN: passmill -S -passes=strip-debug %s | FileCheck %s --implicit-check-not=dbg --implicit-check-not='!DI'

; CHECK: br i1 %c, label %loop, label %end, !llvm.loop [[ID:![0-9]+]]
; CHECK: [[ID]] = distinct !{[[ID]], [[HINT:![0-9]+]]}
; CHECK: [[HINT]] = !{!"llvm.loop.unroll.disable"}
define void @f(i1 %c) !dbg !3 {
entry:
  call void @llvm.dbg.value(metadata i1 %c, metadata !5, metadata !DIExpression()), !dbg !6
  br label %loop, !dbg !6
loop:
  br i1 %c, label %loop, label %end, !llvm.loop !7
end:
  ret void
}
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 2)
!6 = !DILocation(line: 2, scope: !3)
!7 = distinct !{!7, !6, !8}
!8 = !{!"llvm.loop.unroll.disable"}
