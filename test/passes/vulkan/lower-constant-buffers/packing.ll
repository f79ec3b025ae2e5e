; RUN: passmill -S -passes=vulkan-lower-constant-buffers %s | FileCheck %s --check-prefix=IR
; RUN: llc %s -o - | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-compute"

; IR-NOT: @last =
; IR: %last = call ptr addrspace(12) @llvm.spv.resource.getpointer{{.*}}, i32 4)
; IR-NOT: !hlsl.cbs

; The offsets are HLSL's, and padding is no member.
; CHECK: OpMemberDecorate %[[#BLOCK:]] 0 Offset 0
; CHECK-NEXT: OpMemberDecorate %[[#BLOCK]] 1 Offset 16
; CHECK-NEXT: OpMemberDecorate %[[#BLOCK]] 2 Offset 32
; CHECK-NEXT: OpDecorate %[[#BLOCK]] Block
; CHECK: %[[#TWO:]] = OpConstant %[[#]] 2
; CHECK: OpAccessChain %[[#]] %[[#]] %[[#TWO]]
%layout = type <{ float, target("spirv.Padding", 12), <3 x float>, target("spirv.Padding", 4), float }>
@C.cb = global target("spirv.VulkanBuffer", %layout, 2, 0) poison
@last = external addrspace(12) global float

define void @main() "hlsl.shader"="compute" {
  %handle = call target("spirv.VulkanBuffer", %layout, 2, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("spirv.VulkanBuffer", %layout, 2, 0) %handle, ptr @C.cb
  %v = load float, ptr addrspace(12) @last
  store float %v, ptr addrspace(10) @sink
  ret void
}

@sink = addrspace(10) global float 0.0
declare target("spirv.VulkanBuffer", %layout, 2, 0) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
!hlsl.cbs = !{!0}
!0 = !{ptr @C.cb, null, null, ptr addrspace(12) @last}
