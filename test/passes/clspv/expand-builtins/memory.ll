; RUN: passmill -S -passes=clspv-expand-builtins %s | FileCheck %s
target datalayout = "e-p:32:32"

; CHECK-LABEL: @loads(
; CHECK: [[FIRST:%.+]] = mul i32 %i, 3
; CHECK: getelementptr float, ptr addrspace(1) %p, i32 [[FIRST]]
; CHECK-COUNT-3: load float
; CHECK-NOT: load
; CHECK: ret
define <3 x float> @loads(i32 %i, ptr addrspace(1) %p) {
  %three = call <3 x float> @_Z6vload3jPU3AS1Kf(i32 %i, ptr addrspace(1) %p)
  ret <3 x float> %three
}

; CHECK-LABEL: @stores_half(
; CHECK: call float @llvm.ceil.f32(
; CHECK: call i32 @__spirv_glsl_PackHalf2x16
; CHECK: store i16
define void @stores_half(float %x, i32 %i, ptr addrspace(1) %p) {
  call void @_Z15vstore_half_rtpfjPU3AS1Dh(float %x, i32 %i, ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: @copies(
; CHECK: [[INDEX:%.+]] = phi i32
; CHECK: icmp ult i32 [[INDEX]], %n
; CHECK: [[STRIDED:%.+]] = mul i32 [[INDEX]], %stride
; CHECK: getelementptr i32, ptr addrspace(1) %from, i32 [[STRIDED]]
; CHECK: getelementptr i32, ptr addrspace(3) %to, i32 [[INDEX]]
; CHECK: call spir_func void @_Z7barrierj(i32 3)
define void @copies(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %n, i32 %stride, ptr %events) {
  %event = call ptr @_Z29async_work_group_strided_copyPU3AS3iPU3AS1Kijj9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i32 %n, i32 %stride, ptr null)
  call void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  ret void
}

declare <3 x float> @_Z6vload3jPU3AS1Kf(i32, ptr addrspace(1))
declare void @_Z15vstore_half_rtpfjPU3AS1Dh(float, i32, ptr addrspace(1))
declare ptr @_Z29async_work_group_strided_copyPU3AS3iPU3AS1Kijj9ocl_event(ptr addrspace(3), ptr addrspace(1), i32, i32, ptr)
declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
