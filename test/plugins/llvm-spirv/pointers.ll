; Memory that is read as two types takes a cast, or an untyped pointer.
; RUN: passmill llc %s -o - | FileCheck %s --check-prefix=TYPED --implicit-check-not=NoReadWrite
; RUN: passmill llc %s --spirv-ext=+SPV_KHR_untyped_pointers -o - | FileCheck %s --check-prefix=UNTYPED
; RUN: passmill llvm-spirv %s --spirv-ext=+SPV_KHR_untyped_pointers -o %t.spv
; RUN: passmill llvm-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=BACK

; TYPED: OpBitcast
; UNTYPED: OpExtension "SPV_KHR_untyped_pointers"
; UNTYPED: OpUntypedInBoundsPtrAccessChainKHR
; BACK: %next = getelementptr inbounds float, ptr addrspace(1) %p, i64 1
; BACK: load i16, ptr addrspace(1)

target triple = "spirv64-unknown-unknown"

define spir_func i16 @pun(ptr addrspace(1) %p, ptr addrspace(1) readnone %unused) {
  %next = getelementptr inbounds float, ptr addrspace(1) %p, i64 1
  store float 1.0, ptr addrspace(1) %next, align 4
  %v = load i16, ptr addrspace(1) %p, align 4
  ret i16 %v
}
