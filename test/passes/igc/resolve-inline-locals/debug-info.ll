; RUN: passmill -passes=igc-resolve-inline-locals -S %s | FileCheck %s

@count = internal addrspace(3) global i32 undef, !dbg !3

; CHECK: call void @llvm.dbg.declare(metadata ptr addrspace(3) @count, metadata ![[VARIABLE:[0-9]+]],
; CHECK: ![[VARIABLE]] = !DILocalVariable(name: "count", scope: !{{[0-9]+}}, file: !{{[0-9]+}}, line: 2,
define spir_kernel void @k() !dbg !2 {
  %v = load i32, ptr addrspace(3) @count, !dbg !DILocation(line: 3, scope: !2)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = distinct !DISubprogram(name: "k", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "count", scope: !2, file: !1, line: 2, type: !DIBasicType(name: "int", size: 32), isDefinition: true)
!5 = !{i32 2, !"Debug Info Version", i32 3}
