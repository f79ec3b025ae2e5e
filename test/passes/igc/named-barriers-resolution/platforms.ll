; RUN: passmill -passes=igc-named-barriers-resolution -S %s | FileCheck %s --check-prefix=EMULATED
; RUN: passmill -passes=igc-named-barriers-resolution -platformpvc -S %s | FileCheck %s --check-prefix=HARDWARE

; EMULATED: @NamedBarrierArray = internal addrspace(3) global [8 x { i32, i32, i32 }] zeroinitializer
; EMULATED: @__builtin_spirv_OpNamedBarrierInitialize_i32_p3__namedBarrier_p3i32(i32 4,
; EMULATED: %[[B:.*]] = call {{.*}}OpNamedBarrierInitialize{{.*}}(i32 6, {{.*}} @NamedBarrierID)
; EMULATED: store ptr addrspace(3) %[[B]], ptr %slot
; EMULATED: call void @__builtin_spirv_OpMemoryNamedBarrierWrapperOCL_p3__namedBarrier_i32(ptr addrspace(3) %again, i32 2)
; EMULATED-NEXT: call void @_Z7barrierj(i32 1)
; HARDWARE: memoryfence(i1 true, i1 false, i1 false, i1 false, i1 false, i1 true, i1 false, i1 false, i32 3)
; HARDWARE-NEXT: threadgroupnamedbarriers.signal{{.*}}(i8 2, i16 0, i8 6, i8 6)
; HARDWARE-NEXT: threadgroupnamedbarriers.wait{{.*}}(i8 2)
; HARDWARE-NEXT: call void @_Z7barrierj(i32 1)
; HARDWARE-NOT: named_barrier
; HARDWARE: !{!"NBarrierCnt", i32 2}
define spir_kernel void @k() {
  %slot = alloca ptr addrspace(3)
  %a = call ptr addrspace(3) @_Z18named_barrier_initi(i32 4)
  %b = call ptr addrspace(3) @_Z18named_barrier_initi(i32 6)
  store ptr addrspace(3) %b, ptr %slot
  %again = load ptr addrspace(3), ptr %slot
  call void @_Z24work_group_named_barrierPU3AS314__namedBarrierj(ptr addrspace(3) %again, i32 2)
  call void @_Z7barrierj(i32 1)
  ret void
}

declare ptr addrspace(3) @_Z18named_barrier_initi(i32)
declare void @_Z24work_group_named_barrierPU3AS314__namedBarrierj(ptr addrspace(3), i32)
declare void @_Z7barrierj(i32)
