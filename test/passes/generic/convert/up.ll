; RUN: passmill --llvm-version=22 -S %s | FileCheck %s
; RUN: passmill --llvm-version=14 -S %s | FileCheck %s --check-prefix=SAME

; CHECK: %node = type { ptr, i32 }
; SAME: %node = type { %node*, i32 }
%node = type { %node*, i32 }

; CHECK: @folded = global i32 3
; CHECK: @cast = global ptr @folded
; SAME: @cast = global i8* bitcast (i32* @folded to i8*)
@folded = global i32 udiv (i32 7, i32 2)
@cast = global i8* bitcast (i32* @folded to i8*)

; CHECK-LABEL: define i64 @code(ptr byval(%node) captures(none) %n) #0
; CHECK-NEXT: %slot = alloca i64
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %slot, ptr align 8 %n, i64 8, i1 false)
; CHECK-NEXT: %v = add <2 x i8> splat (i8 1),
; CHECK-NEXT: %1 = ptrtoint ptr @folded to i64
; CHECK-NEXT: %2 = and i64 %1, 15
; CHECK-NEXT: ret i64 %2
; SAME: call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
; SAME: ret i64 and (i64 ptrtoint
define i64 @code(%node* byval nocapture %n) argmemonly readonly {
  %slot = alloca i64
  %bytes = bitcast i64* %slot to i8*
  %from = bitcast %node* %n to i8*
  call void @llvm.lifetime.start(i64 8, i8* %bytes)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* %from, i64 8, i32 8, i1 false)
  %v = add <2 x i8> <i8 1, i8 1>, zeroinitializer
  ret i64 and (i64 ptrtoint (i32* @folded to i64), i64 15)
}

; A marker of half a variable cannot be kept, and without it the other would be wrong.
; CHECK-LABEL: @partial(
; CHECK-NEXT: alloca
; CHECK-NEXT: ret void
define void @partial() {
  %slot = alloca i8, i32 8
  call void @llvm.lifetime.start(i64 8, i8* %slot)
  call void @llvm.lifetime.end(i64 4, i8* %slot)
  ret void
}

; CHECK-LABEL: define spir_kernel void @outer(
; CHECK-NEXT: call spir_func void @inner.called(i32 1)
; SAME: call spir_kernel void @inner(i32 1)
define spir_kernel void @outer() {
  call spir_kernel void @inner(i32 1)
  ret void
}

; CHECK-LABEL: define spir_kernel void @inner(
; CHECK-NEXT: #dbg_value(i32 %a, !{{[0-9]+}}, !DIExpression(), !{{[0-9]+}})
; CHECK: define internal spir_func void @inner.called(
; SAME: call void @llvm.dbg.value(metadata i32 %a, metadata !{{[0-9]+}}, metadata !DIExpression())
define spir_kernel void @inner(i32 %a) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %a, i64 0, metadata !4, metadata !DIExpression()), !dbg !5
  ret void
}

declare void @llvm.lifetime.start(i64, i8*)
declare void @llvm.lifetime.end(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

; CHECK: attributes #0 = { memory(argmem: read) }
; SAME: attributes #0 = { argmemonly readonly }
; CHECK: !DISubprogram(name: "inner", {{.*}}unit: !0, retainedNodes:
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: 1, subprograms: !{!3})
!1 = !DIFile(filename: "a.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "inner", type: !DISubroutineType(types: !{}), isDefinition: true, variables: !{!4})
!4 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "a", arg: 1, scope: !3)
!5 = !DILocation(line: 1, scope: !3)
