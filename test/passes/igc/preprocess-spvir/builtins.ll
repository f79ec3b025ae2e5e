; RUN: passmill -passes=igc-preprocess-spvir -S %s | FileCheck %s

; CHECK: %holder = type { [2 x ptr addrspace(2)] }
%holder = type { [2 x target("spirv.Sampler")] }

; CHECK: @f(ptr addrspace(1) %image, target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) %matrix,
; CHECK-SAME: !non_kernel_arg_type_hints ![[HINTS:[0-9]+]]
; CHECK-NEXT: %1 = alloca [2 x i64]
; CHECK: call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %format, i32 1)
; CHECK-NEXT: store [2 x i64] [i64 4, i64 5], ptr %1
; CHECK-NEXT: %2 = getelementptr inbounds [2 x i64], ptr %1, i32 0, i32 0
; CHECK-NEXT: call void @_Z23__spirv_BuildNDRange_2DPm(ptr %slot, ptr %2)
; CHECK: ![[HINTS]] = !{!"spirv.Image", !"spirv.CooperativeMatrixKHR", !""}
define spir_func void @f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image,
                         target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) %matrix, ptr addrspace(2) %format) {
  %slot = alloca %holder
  %r = call i32 @_Z18__spirv_ocl_printfPU3AS2ci(ptr addrspace(2) %format, i32 1)
  call void @_Z23__spirv_BuildNDRange_2DPm(ptr %slot, [2 x i64] [i64 4, i64 5])
  ret void
}

declare i32 @_Z18__spirv_ocl_printfPU3AS2ci(ptr addrspace(2), i32)
declare void @_Z23__spirv_BuildNDRange_2DPm(ptr, [2 x i64])
