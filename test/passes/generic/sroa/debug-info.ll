; RUN: passmill -S -passes=sroa %s | FileCheck %s

; Each field is described as a fragment of the variable.
; CHECK: #dbg_value(i32 %x, [[VARIABLE:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK: #dbg_value(float %y, [[VARIABLE]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK: ret float %y
define float @fields(i32 %x, float %y) !dbg !3 {
  %s = alloca { i32, float }
    #dbg_declare(ptr %s, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  store i32 %x, ptr %s
  %second = getelementptr i8, ptr %s, i64 4
  store float %y, ptr %second
  %r = load float, ptr %second
  ret float %r
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "fields", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "s", scope: !3, type: !5)
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "pair", baseType: !DICompositeType(tag: DW_TAG_structure_type, size: 64))
