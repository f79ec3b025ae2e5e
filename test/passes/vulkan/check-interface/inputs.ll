; RUN: not passmill -S -passes=vulkan-check-interface %s 2>&1 | FileCheck %s

@__spirv_BuiltInWorkgroupId = external addrspace(7) constant <3 x i32>
; CHECK: inputs.ll:[[@LINE+1]]:1: error: a compute shader has no inputs and outputs such as @colour
@colour = external addrspace(7) constant <4 x float>

define void @main() "hlsl.shader"="compute" {
  ret void
}
