; RUN: passmill -S %s -passes=igc-conv-ocl-to-common | FileCheck %s

; CHECK: %root{{.*}} = call afn float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: %up{{.*}} = call float @llvm.ceil.f32(float %x)
; CHECK-NEXT: %half{{.*}} = call half @llvm.genx.GenISA.ftof.rtz.f16.f32(float %x)
; CHECK-NEXT: call void @llvm.genx.GenISA.threadgroupbarrier()
; CHECK-NEXT: call void @llvm.memcpy.p0.p1.i32(ptr align 4 %to, ptr addrspace(1) align 4 %from, i32 16, i1 false)
; CHECK-NEXT: call void @__builtin_IB_of_another_pass()
define void @f(float %x, ptr %to, ptr addrspace(1) %from) {
  %root = call afn float @__builtin_IB_native_sqrtf(float %x)
  %up = call float @__builtin_IB_frnd_pi(float %x)
  %half = call half @__builtin_IB_ftoh_rtz(float %x)
  call void @__builtin_IB_thread_group_barrier()
  call void @__builtin_IB_memcpy_global_to_private(ptr %to, ptr addrspace(1) %from, i32 16, i32 4)
  call void @__builtin_IB_of_another_pass()
  ret void
}

declare float @__builtin_IB_native_sqrtf(float)
declare float @__builtin_IB_frnd_pi(float)
declare half @__builtin_IB_ftoh_rtz(float)
declare void @__builtin_IB_thread_group_barrier()
declare void @__builtin_IB_memcpy_global_to_private(ptr, ptr addrspace(1), i32, i32)
declare void @__builtin_IB_of_another_pass()
