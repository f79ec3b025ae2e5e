; What SPIR-V cannot express is an error at its place in the input.
; RUN: split-file --leading-lines %s %t
; RUN: not passmill llvm-spirv %t/wide.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: not passmill llvm-spirv %t/indirect.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=INDIRECT
; RUN: passmill llvm-spirv %t/indirect.ll -o %t/out.spv --spirv-ext=+SPV_INTEL_function_pointers
; RUN: not passmill llvm-spirv %t/intrinsic.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=INTRINSIC
; RUN: passmill llvm-spirv %t/intrinsic.ll -o %t/out.spv -spirv-allow-unknown-intrinsics
; RUN: not passmill llvm-spirv %t/cast.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=CAST
; RUN: not passmill llvm-spirv %t/host.ll -o %t/out.spv 2>&1 | FileCheck %s --check-prefix=HOST

;--- wide.ll
target triple = "spirv64"
define spir_func void @f(ptr %p) {
; WIDE: wide.ll:[[@LINE-1]]:{{.*}} error: {{.*}} 128
  %v = load i128, ptr %p
  store i128 %v, ptr %p
  ret void
}

;--- indirect.ll
target triple = "spirv64"
define spir_func void @f(ptr %callee) {
; INDIRECT: indirect.ll:{{[0-9]+}}:{{.*}} error:
; INDIRECT: SPV_INTEL_function_pointers
  call spir_func void %callee()
  ret void
}

;--- intrinsic.ll
target triple = "spirv64"
define spir_func i64 @f() {
; INTRINSIC: intrinsic.ll:[[@LINE+2]]:{{.*}} error:
; INTRINSIC: llvm.readcyclecounter
  %t = call i64 @llvm.readcyclecounter()
  ret i64 %t
}

;--- cast.ll
target triple = "spirv64"
define spir_func ptr addrspace(4) @f(ptr addrspace(2) %p) {
; CAST: cast.ll:[[@LINE+1]]:{{.*}} error:
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  ret ptr addrspace(4) %q
}

;--- host.ll
; HOST: error: {{.*}}x86_64-pc-linux-gnu
target triple = "x86_64-pc-linux-gnu"
