; Builtins that need an extension become its instructions, and read back as they were.
; RUN: passmill llvm-spirv %s -spirv-tools-dis -o %t.spvasm --spirv-ext=+all
; RUN: FileCheck %s --check-prefix=SPIRV < %t.spvasm
; RUN: passmill llvm-spirv -r %t.spvasm --spirv-target-env=CL2.0 -S -o - | FileCheck %s
; Without Intel's extensions, its builtins are imported.
; RUN: passmill llvm-spirv %s -spirv-tools-dis -o - --spirv-ext=+SPV_KHR_shader_clock | FileCheck %s --check-prefix=OFF
; OFF: LinkageAttributes "_Z27intel_sub_group_shuffle_xorfj" Import
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, float %x) {
; SPIRV: [[BYTES:%[0-9]+]] = OpConstant {{%[0-9]+}} 48
; SPIRV: OpReadClockKHR
; CHECK: @_Z25clock_read_hilo_sub_groupv()
  call spir_func <2 x i32> @_Z25clock_read_hilo_sub_groupv()
; SPIRV: OpSubgroupShuffleXorINTEL
; CHECK: @_Z27intel_sub_group_shuffle_xorfj(float %x, i32 1)
  call spir_func float @_Z27intel_sub_group_shuffle_xorfj(float %x, i32 1)
; SPIRV: OpSubgroupBlockReadINTEL
; CHECK: @_Z30intel_sub_group_block_read_us2PU3AS1Kt(
  call spir_func <2 x i16> @_Z30intel_sub_group_block_read_us2PU3AS1Kt(ptr addrspace(1) %p)
; SPIRV: OpConvertFToBF16INTEL
; CHECK: @_Z32intel_convert_bfloat16_as_ushortf(float %x)
  call spir_func i16 @_Z32intel_convert_bfloat16_as_ushortf(float %x)
; SPIRV: OpControlBarrierArriveINTEL
; CHECK: @_Z31intel_work_group_barrier_arrivej12memory_scope(i32 1, i32 1)
  call spir_func void @_Z31intel_work_group_barrier_arrivej(i32 1)
; SPIRV: OpUntypedPrefetchKHR {{%[0-9]+}} [[BYTES]]
; CHECK: @_Z8prefetchPU3AS1Kcm(ptr addrspace(1) %p, i64 48)
  call spir_func void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1) %p, i64 3)
  ret void
}

declare spir_func <2 x i32> @_Z25clock_read_hilo_sub_groupv()
declare spir_func float @_Z27intel_sub_group_shuffle_xorfj(float, i32)
declare spir_func <2 x i16> @_Z30intel_sub_group_block_read_us2PU3AS1Kt(ptr addrspace(1))
declare spir_func i16 @_Z32intel_convert_bfloat16_as_ushortf(float)
declare spir_func void @_Z31intel_work_group_barrier_arrivej(i32)
declare spir_func void @_Z8prefetchPU3AS1KDv3_fm(ptr addrspace(1), i64)
