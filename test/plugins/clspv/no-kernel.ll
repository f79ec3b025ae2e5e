; Vulkan has no libraries, so a program without a kernel has no valid module.
; RUN: not passmill clspv -x ir %s -o %t.spv 2>&1 | FileCheck %s
; CHECK: no-kernel.ll: error: there is no kernel, and a Vulkan module must have one
target triple = "spirv32-unknown-vulkan"

define spir_func i32 @helper(i32 %x) {
  ret i32 %x
}
