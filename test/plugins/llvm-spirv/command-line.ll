; The three forms of SPIR-V hold the same module.
; RUN: passmill llvm-spirv %s -o %t.spv
; RUN: passmill llvm-spirv %t.spv -to-text -o %t.spt
; RUN: FileCheck %s --check-prefix=WORDS < %t.spt
; RUN: passmill llvm-spirv %s -spirv-text -o - | FileCheck %s --check-prefix=WORDS
; RUN: passmill llvm-spirv %t.spt -to-binary -o %t.again.spv
; RUN: cmp %t.spv %t.again.spv
; RUN: passmill llc %s -o - | FileCheck %s --check-prefix=ASSEMBLY
; RUN: passmill llc %s -filetype=obj -o %t.llc.spv
; RUN: cmp %t.spv %t.llc.spv
; WORDS: EntryPoint 6 [[#]] "affine"
; ASSEMBLY: OpMemoryModel Physical64 OpenCL
; ASSEMBLY: OpEntryPoint Kernel %{{.*}} "affine"

; RUN: passmill llvm-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=OPENCL
; RUN: passmill llvm-spirv -r %t.spv -S -o - --spirv-target-env=SPV-IR | FileCheck %s --check-prefix=FRIENDLY
; OPENCL: call spir_func i64 @_Z13get_global_idj(i32 0)
; OPENCL: add nsw i32
; FRIENDLY: call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)

; A hint that the version lacks is dropped.
; RUN: passmill llvm-spirv %s --spirv-max-version=1.0 -spirv-text -o - | FileCheck %s --check-prefix=OLD --implicit-check-not=NoSignedWrap
; OLD: 119734787 65536

; The main driver runs passes on SPIR-V.
; RUN: passmill -instcombine %t.spv -o %t.optimized.spv
; RUN: passmill -S %t.optimized.spv | FileCheck %s --check-prefix=OPTIMIZED
; OPTIMIZED-NOT: xor
; OPTIMIZED: store

; RUN: not passmill llvm-spirv -r -to-text %t.spv 2>&1 | FileCheck %s --check-prefix=MODES
; RUN: not passmill llvm-spirv %s --spirv-ext=+SPV_NO_such_thing -o %t.no.spv 2>&1 | FileCheck %s --check-prefix=EXTENSION
; RUN: not passmill llvm-spirv -r %t.spv --spirv-max-version=1.0 -o %t.no.bc 2>&1 | FileCheck %s --check-prefix=VERSION
; MODES: -r and -to-text cannot be used together
; EXTENSION: SPV_NO_such_thing
; VERSION: error: {{.*}}1.0

target triple = "spirv64-unknown-unknown"

define spir_kernel void @affine(ptr addrspace(1) %data) {
  %g = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %g
  %x = load i32, ptr addrspace(1) %at, align 4
  %same = xor i32 %x, 0
  %y = add nsw i32 %same, 1
  store i32 %y, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
