; RUN: passmill -S -passes=vulkan-lower-resources %s | FileCheck %s

; The implicit binding takes the first number that is free.
; CHECK: @in = external addrspace(11) global %block, !spirv.Decorations ![[IN:[0-9]+]]
; CHECK: @resource = external addrspace(11) global [4 x %block], !spirv.Decorations ![[OUT:[0-9]+]]
; CHECK-LABEL: @copy(
; CHECK: call ptr addrspace(11) @vulkan.descriptor.p11(ptr addrspace(11) @resource, i32 %i, i1 true)
; CHECK-NOT: call
; CHECK: ret void
; CHECK-DAG: ![[IN]] = !{![[SET:[0-9]+]], ![[ZERO:[0-9]+]], ![[READ_ONLY:[0-9]+]]}
; CHECK-DAG: ![[OUT]] = !{![[SET]], ![[ONE:[0-9]+]]}
; CHECK-DAG: ![[SET]] = !{i32 34, i32 2}
; CHECK-DAG: ![[ZERO]] = !{i32 33, i32 0}
; CHECK-DAG: ![[ONE]] = !{i32 33, i32 1}
; CHECK-DAG: ![[READ_ONLY]] = !{i32 24}
@name = private constant [3 x i8] c"in\00"

define void @copy(i32 %i) {
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 2, i32 0, i32 1, i32 0, ptr @name)
  %any = call i32 @llvm.spv.resource.nonuniformindex(i32 %i)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32 7, i32 2, i32 4, i32 %any, ptr null)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer.in(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 %i)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer.out(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %v = load i32, ptr addrspace(11) %from
  store i32 %v, ptr addrspace(11) %to
  ret void
}

declare target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefromimplicitbinding(i32, i32, i32, i32, ptr)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.in(target("spirv.VulkanBuffer", [0 x i32], 12, 0), i32)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.out(target("spirv.VulkanBuffer", [0 x i32], 12, 1), i32)
declare i32 @llvm.spv.resource.nonuniformindex(i32)
