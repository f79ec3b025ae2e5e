; The source of llvm-3.8.bc, which the llvm-as of LLVM 3.8.1 wrote.
target triple = "spir64"

%node = type { i32, %node* }
%opencl.image2d_t = type opaque

$shared = comdat any

@count = addrspace(1) global i32 7, align 4
@text = private constant [3 x i8] c"hi\00"
@first = alias i8, i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i32 0, i32 0)

define linkonce_odr i32 @shared(%node* byval %n) comdat {
  %p = getelementptr %node, %node* %n, i32 0, i32 0
  %v = load i32, i32* %p, align 4
  ret i32 %v
}

define spir_kernel void @kernel(%opencl.image2d_t addrspace(1)* %image, i8* %to, float %x) !dbg !4 {
entry:
  %y = fadd fast float %x, 1.0, !dbg !11
  call void @llvm.dbg.value(metadata float %y, i64 0, metadata !7, metadata !12), !dbg !11
  %old = atomicrmw add i32 addrspace(1)* @count, i32 1 singlethread monotonic
  call void @llvm.memset.p0i8.i64(i8* %to, i8 0, i64 8, i32 4, i1 false)
  ret void
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1, retainedTypes: !{!8}, subprograms: !{!4}, globals: !{!10})
!1 = !DIFile(filename: "old.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "kernel", scope: !1, file: !1, line: 2, type: !5, isLocal: false, isDefinition: true, variables: !{!7})
!5 = !DISubroutineType(types: !{null, !"_ZTS1S"})
!7 = !DILocalVariable(name: "y", scope: !4, file: !1, line: 3, type: !"_ZTS1S")
!8 = !DICompositeType(tag: DW_TAG_structure_type, name: "S", size: 64, identifier: "_ZTS1S")
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DIGlobalVariable(name: "count", scope: !0, type: !9, isLocal: false, isDefinition: true, variable: i32 addrspace(1)* @count)
!11 = !DILocation(line: 3, column: 5, scope: !4)
!12 = !DIExpression(DW_OP_bit_piece, 0, 32)
