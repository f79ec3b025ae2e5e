; Valid IR whose plain translation would be invalid SPIR-V.
; RUN: split-file --leading-lines %s %t
; RUN: not passmill llvm-spirv %t/constant.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: not passmill llvm-spirv %t/restrict.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=RESTRICT
; RUN: not passmill llvm-spirv %t/bfloat.ll -o %t/out.spv --spirv-ext=+SPV_KHR_bfloat16 2>&1 | FileCheck %s --check-prefix=BFLOAT
; RUN: not passmill llvm-spirv %t/second.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=SECOND
; RUN: passmill llc -mtriple=spirv64 %t/list.ll -o - | FileCheck %s --check-prefix=LIST
; RUN: passmill llc -mtriple=spirv64 %t/mended.ll -o - | FileCheck %s --check-prefix=MENDED

;--- constant.ll
define spir_func void @f(ptr addrspace(2) %p) {
; CONSTANT: constant.ll:[[@LINE+1]]:{{.*}} error: address space 2 cannot be written
  store i32 0, ptr addrspace(2) %p
  ret void
}

;--- restrict.ll
define spir_func float @f(float %x) {
; RESTRICT: restrict.ll:[[@LINE+1]]:{{.*}} error: only a variable or a pointer parameter can have the decoration Restrict
  %y = fneg float %x, !spirv.Decorations !{!{i32 19}}
  ret float %y
}

;--- bfloat.ll
define spir_func bfloat @f(bfloat %x) {
; BFLOAT: bfloat.ll:[[@LINE+1]]:{{.*}} error: 'fadd' of bfloat has no SPIR-V form
  %y = fadd bfloat %x, %x
  ret bfloat %y
}

;--- second.ll
define spir_func void @f() {
  call spir_func void @__spirv_MemoryBarrier(i32 2, i32 16)
; SECOND: second.ll:[[@LINE+1]]:{{.*}} error: @__spirv_MemoryBarrier: operand 2 (i32 6) must be memory semantics with at most one ordering
  call spir_func void @__spirv_MemoryBarrier(i32 2, i32 6)
  ret void
}
declare spir_func void @__spirv_MemoryBarrier(i32, i32)

;--- list.ll
; LIST: OpTypeForwardPointer [[NEXT:%[0-9]+]]
; LIST: OpTypeFunction {{%[0-9]+}} [[NEXT]]
%list = type { %list*, i32 }
define spir_func void @f(%list* %head) {
  ret void
}

;--- mended.ll
; A failure that acquires makes the success acquire too, and the largest alignment is cut to a word.
; MENDED: [[ACQUIRE:%[0-9]+]] = OpConstant {{%[0-9]+}} 2{{$}}
; MENDED: OpAtomicCompareExchange {{%[0-9]+ %[0-9]+ %[0-9]+}} [[ACQUIRE]] [[ACQUIRE]]
; MENDED: OpStore {{.*}} Aligned 2147483648
define spir_func void @f(ptr addrspace(1) %p) {
  cmpxchg ptr addrspace(1) %p, i32 7, i32 9 monotonic acquire
  store i32 7, ptr addrspace(1) %p, align 4294967296
  ret void
}
