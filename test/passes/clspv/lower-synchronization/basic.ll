; RUN: passmill -S -passes=clspv-lower-synchronization -spirv-max-version=1.3 %s | FileCheck %s
; RUN: not passmill -S -passes=clspv-lower-synchronization -spirv-max-version=1.0 %s 2>&1 | FileCheck %s --check-prefix=OLD

; Unknown flags fence all memory, and a fence of no memory is dropped.
; CHECK-LABEL: @barriers(
; CHECK-NEXT: @__spirv_ControlBarrier{{.*}}(i32 2, i32 2, i32 72)
; CHECK-NEXT: @__spirv_ControlBarrier{{.*}}(i32 2, i32 2, i32 2376)
; CHECK-NEXT: ret
define void @barriers(i32 %flags) {
  call void @_Z7barrierj(i32 2)
  call void @_Z7barrierj(i32 %flags)
  call void @_Z9mem_fencej(i32 0)
  ret void
}

; CHECK-LABEL: @atomics(
; CHECK: @__spirv_AtomicUMax{{.*}}(ptr addrspace(1) %global, i32 1, i32 72, i32 5)
; CHECK: call i32 @__spirv_AtomicExchange{{.*}}(ptr addrspace(1) %global, i32 1, i32 72, i32 1065353216)
; CHECK: @__spirv_AtomicLoad{{.*}}(ptr addrspace(4) %generic, i32 1, i32 258)
; CHECK: ret i32 1
define i32 @atomics(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %order) {
  %old = call i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1) %global, i32 5)
  %real = call float @_Z11atomic_xchgPU3AS1Vff(ptr addrspace(1) %global, float 1.0)
  %generic = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %seen = call i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order(ptr addrspace(4) %generic, i32 %order)
  %fence = call i32 @_Z9get_fencePU3AS4v(ptr addrspace(4) %generic)
  ret i32 %fence
}

; Before SPIR-V 1.5, a broadcast takes only a constant lane.
; CHECK-LABEL: @sub_groups(
; CHECK-NEXT: @__spirv_GroupNonUniformIAdd{{.*}}(i32 3, i32 0, i32 %x)
; CHECK-NEXT: @__spirv_GroupNonUniformBroadcast{{.*}}(i32 3, i32 %x, i32 1)
; CHECK-NEXT: @__spirv_GroupNonUniformShuffle{{.*}}(i32 3, i32 %x, i32 %lane)
; OLD: error: sub_group_reduce_add needs SPIR-V 1.3
define void @sub_groups(i32 %x, i32 %lane) {
  %sum = call i32 @_Z20sub_group_reduce_addi(i32 %x)
  %second = call i32 @_Z19sub_group_broadcastij(i32 %x, i32 1)
  %other = call i32 @_Z19sub_group_broadcastij(i32 %x, i32 %lane)
  ret void
}

declare void @_Z7barrierj(i32)
declare void @_Z9mem_fencej(i32)
declare i32 @_Z10atomic_maxPU3AS1Vjj(ptr addrspace(1), i32)
declare float @_Z11atomic_xchgPU3AS1Vff(ptr addrspace(1), float)
declare i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order(ptr addrspace(4), i32)
declare i32 @_Z9get_fencePU3AS4v(ptr addrspace(4))
declare i32 @_Z20sub_group_reduce_addi(i32)
declare i32 @_Z19sub_group_broadcastij(i32, i32)
