; RUN: passmill --llvm-version=14 -S %s | FileCheck %s --check-prefixes=OLD,V14
; RUN: passmill --llvm-version=19 -S %s | FileCheck %s --check-prefixes=OLD,V19
; RUN: passmill --llvm-version=22 -S %s | FileCheck %s --check-prefix=SAME

; V14: define i32 @hints(i8* nocapture %p, i8* %q, i32 %a) #0
; V19: define range(i32 0, 8) i32 @hints(ptr nocapture %p, ptr %q, i32 %a) #0
; SAME: define range(i32 0, 8) i32 @hints(ptr captures(none) %p, ptr captures(address) %q, i32 %a) #0
define range(i32 0, 8) i32 @hints(ptr captures(none) %p, ptr captures(address) %q, i32 %a) memory(argmem: read, target_mem0: read) {
; V14-NEXT: or i32 %a, 1
; V19-NEXT: or disjoint i32 %a, 1
; OLD-NEXT: icmp ult
; V14-NEXT: getelementptr inbounds i8
; V19-NEXT: getelementptr inbounds nuw i8
; OLD-NEXT: add nsw <2 x i32> <i32 3, i32 3>, <i32 4, i32 4>
; OLD-NEXT: %address = ptrtoint
; SAME: icmp samesign
; SAME: splat (i32 3)
; SAME: ptrtoaddr
  %o = or disjoint i32 %a, 1
  %c = icmp samesign ult i32 %a, 4
  %g = getelementptr inbounds nuw i8, ptr %p, i32 1
  %v = add nsw <2 x i32> splat (i32 3), splat (i32 4)
  %address = ptrtoaddr ptr %p to i64
  ret i32 %o
}

; OLD-LABEL: @intrinsics(
; V14: call void @llvm.lifetime.start.p0i8(i64 12, i8* %1)
; V19: call void @llvm.lifetime.start.p0(i64 12, ptr %slot)
; V14: call i8* @llvm.stacksave()
; V19: call ptr @llvm.stacksave.p0()
; V14: @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %p, i32 8, <2 x i1> %m,
; V19: @llvm.masked.load.v2i32.p0(ptr %p, i32 8, <2 x i1> %m,
; V14: call i32 @llvm.amdgcn.readfirstlane(i32 %a)
; V19: call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
; V14: %order = select
; V19: %order = call i32 @llvm.scmp
define i32 @intrinsics(ptr %p, <2 x i1> %m, i32 %a) {
  %slot = alloca [3 x i32]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %stack = call ptr @llvm.stacksave.p0()
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %m, <2 x i32> poison)
  %lane = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %a)
  %order = call i32 @llvm.scmp.i32.i32(i32 %a, i32 %lane)
  ret i32 %order
}

; OLD-LABEL: @atomics(
; V14: [[FIRST:%[0-9]+]] = load atomic i32, i32* %p syncscope("agent") monotonic, align 4
; V14: [[EXPECTED:%[0-9]+]] = phi i32 [ [[FIRST]],
; V14-NEXT: %old = bitcast i32 [[EXPECTED]] to float
; V14-NEXT: call float @llvm.maxnum.f32(float %old, float %x)
; V14: cmpxchg i32* %p, i32 [[EXPECTED]], i32 %{{[0-9]+}} syncscope("agent") acq_rel acquire
; V19: atomicrmw fmax
; OLD: ret float %old
define float @atomics(ptr %p, float %x) {
  %old = atomicrmw fmax ptr %p, float %x syncscope("agent") acq_rel, align 4
  ret float %old
}

; OLD-LABEL: @debug(
; V14-NEXT: call void @llvm.dbg.value(metadata i32 %a, metadata !{{[0-9]+}}, metadata !DIExpression()), !dbg
; V19-NEXT: #dbg_assign(i32 %a,
define void @debug(i32 %a, ptr %p) !dbg !3 {
    #dbg_assign(i32 %a, !4, !DIExpression(), !6, ptr %p, !DIExpression(), !5)
  ret void
}

; V14: attributes #0 = { inaccessiblemem_or_argmemonly readonly }
; V19: attributes #0 = { memory(argmem: read, inaccessiblemem: read) }
; V14: !{i32 7, !"PIC Level", i32 2}
; V19: !{i32 8, !"PIC Level", i32 2}
; OLD: !DISubprogram({{.*}} unit: !0){{$}}
; OLD: cc: DW_CC_LLVM_OpenCLKernel
; OLD: !DILocation(line: 1, scope: !{{[0-9]+}})
; SAME: keyInstructions: true
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !7}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "debug", type: !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !{}), spFlags: DISPFlagDefinition, unit: !0, keyInstructions: true)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3, atomGroup: 1, atomRank: 1)
!6 = distinct !DIAssignID()
!7 = !{i32 8, !"PIC Level", i32 2}
