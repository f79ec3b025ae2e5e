source_filename = "opaque \C3\A4.cl"
target datalayout = "e-p:64:64-i64:64-A5"
target triple = "unknown-unknown-unknown"

module asm "first \22line\22"
module asm "second"

%0 = type { i8 }
%pair = type { i32, %"odd name" }
%"odd name" = type <{ i8, ptr }>
%never = type opaque

$shared = comdat any

$own = comdat nodeduplicate

@0 = private unnamed_addr constant [5 x i8] c"a\\\22\FF\00", align 1
@own = weak_odr dso_local thread_local(initialexec) global %pair { i32 -1, %"odd name" <{ i8 7, ptr @later }> }, section "data", comdat, align 8, !note !0 #0
@later = external hidden externally_initialized global %never
@wide = internal global i200 -803469022129495137770981046170581301261101496891396417650688
@floats = global { half, bfloat, float, float, double, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR7FC1, float 1.500000e+00, float 0x7FF0000020000000, double 0x3EB0C6F7A0B5ED8D, double -0.000000e+00, x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000014000800000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@vectors = global { <2 x i32>, <3 x float>, <2 x i1> } { <2 x i32> splat (i32 7), <3 x float> <float 1.000000e+00, float poison, float undef>, <2 x i1> <i1 true, i1 false> }, no_sanitize_address
@address = global i64 add (i64 ptrtoint (ptr getelementptr inbounds nuw inrange(-4, 8) (i8, ptr @own, i64 4) to i64), i64 1), code_model "small"
@target = global ptr blockaddress(@control, %"case 1")
@numbered = global %0 zeroinitializer
@equivalent = global ptr dso_local_equivalent @control

@alias = internal alias i32, ptr @own
@inner = alias i8, getelementptr (i8, ptr @own, i64 4)

@chosen = ifunc void (), ptr @resolver

define ptr @resolver() {
  ret ptr null
}

; Function Attrs: nounwind memory(read, argmem: readwrite) uwtable(sync)
define linkonce_odr protected fastcc noundef range(i32 0, 8) i32 @arithmetic(i32 signext %0, <4 x float> nofpclass(nan inf) %v, ptr byval(%pair) align 8 captures(none) %p, ptr initializes((0, 4), (8, 12)) %q) unnamed_addr #1 section "text" comdat($shared) align 16 prefix i32 1 !dbg !5 {
  %2 = add nuw nsw i32 %0, 1, !dbg !7
    #dbg_value(i32 %2, !8, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value), !7)
    #dbg_value(!DIArgList(i32 %0, i32 %2), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !7)
  %exact = sdiv exact i32 %2, -3
  %either = or disjoint i32 %exact, 4
  %narrow = trunc nuw i32 %either to i8
  %long = zext nneg i8 %narrow to i64
  %same = icmp samesign ult i64 %long, 4294967296
  %fast = fmul fast <4 x float> %v, splat (float 2.500000e-01)
  %negated = fneg nnan nsz <4 x float> %fast
  %ordered = fcmp ninf ord <4 x float> %negated, zeroinitializer
  %picked = select contract <4 x i1> %ordered, <4 x float> %v, <4 x float> %negated
  %mixed = shufflevector <4 x float> %picked, <4 x float> poison, <3 x i32> <i32 3, i32 poison, i32 0>
  %lane = extractelement <3 x float> %mixed, i64 %long
  %again = insertelement <3 x float> %mixed, float %lane, i32 1
  %both = insertvalue { i32, [2 x float] } undef, float %lane, 1, 0
  %first = extractvalue { i32, [2 x float] } %both, 0
  %frozen = freeze i32 %first
  ret i32 %frozen
}

define void @memory(ptr addrspace(1) %out, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <vscale x 2 x i64> %scalable, ...) {
entry:
  %slot = alloca [4 x i32], i64 2, align 16, addrspace(5)
  %element = getelementptr inbounds nuw [4 x i32], ptr addrspace(5) %slot, i32 0, i32 1
  store volatile i32 1, ptr addrspace(5) %element, align 4, !nontemporal !10
  %seen = load atomic i32, ptr addrspace(1) %out syncscope("workgroup") acquire, align 4, !range !11, !note !0
  %old = atomicrmw volatile uinc_wrap ptr addrspace(1) %out, i32 %seen monotonic, align 4
  %swapped = cmpxchg weak ptr addrspace(1) %out, i32 %old, i32 0 acq_rel acquire, align 4
  fence syncscope("singlethread") seq_cst
  %flat = addrspacecast ptr addrspace(1) %out to ptr
  %next = va_arg ptr %flat, double
  %read = tail call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r"(i32 %old) #3
  %count = notail call spir_func i32 (ptr, ...) @print(ptr noundef nonnull @0, double %next) [ "deopt"(i32 1, ptr %flat), "empty"() ]
  call void %flat(<vscale x 2 x i64> splat (i64 1))
  ret void
}

declare spir_func i32 @print(ptr, ...)

define i32 @control(i32 %x, ptr %to) personality ptr @resolver {
  switch i32 %x, label %1 [
    i32 1, label %"case 1"
    i32 -2, label %1
  ]

1:                                                ; preds = %1, %0, %0
  %count = phi i32 [ 0, %0 ], [ 0, %0 ], [ %more, %1 ]
  %more = add i32 %count, 1
  %done = icmp eq i32 %more, %x
  br i1 %done, label %jump, label %1, !llvm.loop !12

jump:                                             ; preds = %1
  indirectbr ptr %to, [label %"case 1"]

"case 1":                                         ; preds = %jump, %0
  %result = invoke ptr @resolver()
          to label %normal unwind label %pad

normal:                                           ; preds = %"case 1"
  callbr void asm "", "!i"()
          to label %exit [label %exit]

exit:                                             ; preds = %normal, %normal
  ret i32 %x

pad:                                              ; preds = %"case 1"
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught

dead:                                             ; No predecessors!
  unreachable
}

define void @funclets() personality ptr @resolver {
  invoke void @funclets()
          to label %exit unwind label %dispatch

dispatch:                                         ; preds = %0
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:                                          ; preds = %dispatch
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %exit

cleanup:                                          ; preds = %dispatch
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller

exit:                                             ; preds = %handler, %0
  ret void
}

; Function Attrs: allockind("alloc,zeroed") allocsize(0,1) alignstack(8)
declare !note !0 extern_weak cc1000 ptr @allocate(i64, i64) #2

attributes #0 = { "bss-section"="zero" }
attributes #1 = { nounwind memory(read, argmem: readwrite) uwtable(sync) "empty" "key"="value" }
attributes #2 = { allockind("alloc,zeroed") allocsize(0,1) alignstack=8 }
attributes #3 = { convergent }

!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!odd\20name = !{}

!0 = !{!"text", null, ptr @control, <2 x i8> <i8 1, i8 2>}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "by hand", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, splitDebugInlining: false)
!3 = !DIFile(filename: "k.cl", directory: "")
!4 = !{}
!5 = distinct !DISubprogram(name: "arithmetic", scope: !3, file: !3, line: 1, type: !6, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !4)
!6 = !DISubroutineType(types: !4)
!7 = !DILocation(line: 2, column: 7, scope: !5)
!8 = !DILocalVariable(name: "sum", scope: !5, file: !3, line: 2, type: !9)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !{i32 1}
!11 = !{i32 0, i32 4}
!12 = distinct !{!12}
