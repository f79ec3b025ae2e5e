
%list = type { i32, %list* }
%opencl.image2d_ro_t = type opaque

@head = addrspace(1) global %list { i32 1, %list* addrspacecast (%list addrspace(1)* @head to %list*) }
@text = constant [3 x i8] c"hi\00"
@start = global i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i32 0, i32 0)
@folded = global i32 select (i1 icmp ult (i32 ptrtoint (i8** @start to i32), i32 7), i32 udiv (i32 ptrtoint (i8** @start to i32), i32 3), i32 2)
@ones = global <2 x i32> <i32 1, i32 1>

define spir_kernel void @kernel(%opencl.image2d_ro_t addrspace(1)* %image, <2 x i32> %v, void (i32)* %callback, %list* nocapture readonly %node) !dbg !4 {
entry:
  %slot = alloca i32, align 4
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  %field = getelementptr inbounds %list, %list* %node, i32 0, i32 1
  %next = load %list*, %list** %field, align 8
  %lanes = shufflevector <2 x i32> %v, <2 x i32> undef, <2 x i32> <i32 1, i32 undef>
  call void %callback(i32 1)
  call void bitcast (void (i64, i8*)* @helper to void (i64)*)(i64 2)
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !5, metadata !DIExpression()), !dbg !6
  ret void
}

; Function Attrs: nounwind readnone
declare void @helper(i64, i8*) #0

; Function Attrs: argmemonly nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #2

attributes #0 = { nounwind readnone }
attributes #1 = { argmemonly nofree nosync nounwind willreturn }
attributes #2 = { nofree nosync nounwind readnone speculatable willreturn }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!kernels = !{!3}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "/")
!3 = !{void (%opencl.image2d_ro_t addrspace(1)*, <2 x i32>, void (i32)*, %list*)* @kernel}
!4 = distinct !DISubprogram(name: "kernel", scope: !2, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocalVariable(name: "slot", scope: !4, file: !2, line: 1)
!6 = !DILocation(line: 1, scope: !4)
