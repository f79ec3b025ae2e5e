; RUN: split-file %s %t
; RUN: passmill -S %t/good.ll -passes=igc-sub-group-func-resolution | FileCheck %s
; RUN: not passmill -S %t/bad.ll -passes=igc-sub-group-func-resolution 2>&1 | FileCheck %s --check-prefix=BAD

;--- good.ll
; CHECK: call i32 @llvm.genx.GenISA.simdSize()
; CHECK-NEXT: @llvm.genx.GenISA.WaveShuffleIndex.f32(float %x, i32 %lane, i32 0)
; CHECK-NEXT: @llvm.genx.GenISA.WaveAll.f32(float %x, i8 12, i1 true, i32 0)
; CHECK-NEXT: @llvm.genx.GenISA.WavePrefix.i32(i32 %lane, i8 0, i1 false, i1 true, i32 0)
; CHECK-NEXT: %[[READ:.*]] = call <2 x float> @llvm.genx.GenISA.simdBlockRead.v2f32.p1(ptr addrspace(1) %buffer)
; CHECK-NEXT: ret <2 x float> %[[READ]]
define <2 x float> @f(float %x, i32 %lane, ptr addrspace(1) %buffer) {
  call i32 @__builtin_IB_get_simd_size()
  call float @__builtin_IB_simd_shuffle_f(float %x, i32 %lane)
  call float @__builtin_IB_sub_group_reduce_FMax_f32(float %x)
  call i32 @__builtin_IB_sub_group_scan_IAdd_i32(i32 %lane)
  %bits = call <2 x i32> @__builtin_IB_simd_block_read_2_global(ptr addrspace(1) %buffer)
  %floats = bitcast <2 x i32> %bits to <2 x float>
  ret <2 x float> %floats
}

declare i32 @__builtin_IB_get_simd_size()
declare float @__builtin_IB_simd_shuffle_f(float, i32)
declare float @__builtin_IB_sub_group_reduce_FMax_f32(float)
declare i32 @__builtin_IB_sub_group_scan_IAdd_i32(i32)
declare <2 x i32> @__builtin_IB_simd_block_read_2_global(ptr addrspace(1))

;--- bad.ll
; BAD: error: cluster_size argument in clustered_broadcast must be constant.
; BAD: error: width for intel_media_block_read*() must be <= 8
define void @f(i32 %x, i64 %image) {
  call i32 @__builtin_IB_simd_clustered_broadcast(i32 %x, i32 %x, i32 0)
  call i32 @__builtin_IB_media_block_read_uint(i64 %image, <2 x i32> zeroinitializer, i32 9, i32 1)
  ret void
}

declare i32 @__builtin_IB_simd_clustered_broadcast(i32, i32, i32)
declare i32 @__builtin_IB_media_block_read_uint(i64, <2 x i32>, i32, i32)
