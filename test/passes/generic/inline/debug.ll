; RUN: passmill -S -passes=inline %s | FileCheck %s

; CHECK-LABEL: @caller(
; CHECK-NEXT: #dbg_value(i32 %a, {{.*}}, [[INNER:![0-9]+]])
; CHECK-NEXT: %y.i = add i32 %a, 1, !dbg [[INNER]]
; CHECK-LABEL: @caller_without_info(
; CHECK-NEXT: %y.i = add i32 %a, 1{{$}}
; CHECK: [[INNER]] = !DILocation(line: 2, scope: {{.*}}, inlinedAt: [[SITE:![0-9]+]])
; CHECK: [[SITE]] = distinct !DILocation(line: 9,
define internal i32 @f(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %y = add i32 %x, 1, !dbg !6
  ret i32 %y
}

define i32 @caller(i32 %a) !dbg !7 {
  %r = call i32 @f(i32 %a), !dbg !8
  ret i32 %r
}

define i32 @caller_without_info(i32 %a) {
  %r = call i32 @f(i32 %a)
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
!7 = distinct !DISubprogram(name: "caller", file: !1, line: 8, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocation(line: 9, scope: !7)
