; RUN: split-file %s %t

; RUN: igc_opt -S %t/typed.ll --typed-pointers | FileCheck %s --check-prefixes=CHECK,TYPED
; RUN: igc_opt -S < %t/typed.ll | FileCheck %s --check-prefixes=CHECK,OPAQUE
; RUN: igc_opt -S %t/typed.ll --typed-pointers --opaque-pointers | FileCheck %s --check-prefixes=CHECK,OPAQUE
; TYPED: load i32, i32 addrspace(1)* %p, align 4
; OPAQUE: load i32, ptr addrspace(1) %p, align 4
; CHECK: <2 x i32> <i32 1, i32 1>
; TYPED: declare i32 @llvm.genx.GenISA.simdBlockRead.i32.p1i32(i32 addrspace(1)*) #0
; OPAQUE: declare i32 @llvm.genx.GenISA.simdBlockRead.i32.p1(ptr addrspace(1)) #0
; CHECK: !igc.functions = !{}

; RUN: igc_opt -S %t/typed.ll -disable-restore-genisa-intrinsics | FileCheck %s --check-prefix=KEPT
; KEPT: declare i32 @llvm.genx.GenISA.simdBlockRead.i64(ptr addrspace(1)){{$}}

; RUN: igc_opt -S %t/typed.ll -enable-debugify -igc-wg-resolution 2>&1 | FileCheck %s --check-prefix=DEBUGIFY
; DEBUGIFY: CheckModuleDebugify: PASS

; RUN: not igc_opt -S %t/typed.ll -inputps 2>&1 | FileCheck %s --check-prefix=STAGE
; STAGE: -inputps: only OpenCL input is supported

; RUN: not igc_opt -S %t/arity.ll 2>&1 | FileCheck %s --check-prefix=ARITY
; ARITY: error: {{.*}}simdSize

; An error from a pass leaves the exit status 0.
; RUN: igc_opt -S %t/error.ll -igc-image-sampler-resolution 2>&1 >/dev/null | FileCheck %s --check-prefix=ERROR
; ERROR: error: in function 'helper' called by kernel 'k': cannot trace the sampled image
; ERROR-NEXT: error: backend compiler failed build.

;--- typed.ll
define <2 x i32> @f(i32 addrspace(1)* %p) {
  %x = load i32, i32 addrspace(1)* %p
  %y = call i32 @llvm.genx.GenISA.simdBlockRead.i64(i32 addrspace(1)* %p)
  ret <2 x i32> <i32 1, i32 1>
}

declare i32 @llvm.genx.GenISA.simdBlockRead.i64(i32 addrspace(1)*)

;--- arity.ll
declare i32 @llvm.genx.GenISA.simdSize(i32)

;--- error.ll
define void @helper() {
  %pair = load ptr, ptr addrspace(1) null
  call i64 @__builtin_IB_get_image(ptr %pair)
  ret void
}

define spir_kernel void @k() {
  call void @helper()
  ret void
}

declare i64 @__builtin_IB_get_image(ptr)

!igc.functions = !{!0}
!0 = !{ptr @k, !{!{!"function_type", i32 0}}}
