; RUN: passmill -S %s -passes=igc-resource-allocator,igc-conv-ocl-to-common,igc-3d-to-2darray | FileCheck %s

; The first image is only fetched from, and the second is sampled anywhere. The third is not used.
; CHECK: !{!"argInfoList", !{{[0-9]+}}, !{{[0-9]+}}}
; CHECK: !{!"imgAccessFloatCoords", i32 0}
; CHECK-NEXT: !{!"imgAccessIntCoords", i32 1}
; CHECK: !{!"imgAccessFloatCoords", i32 1}
; CHECK-NEXT: !{!"imgAccessIntCoords", i32 0}
define spir_kernel void @k(i64 %whole, i64 %anywhere, i64 %unused, <4 x i32> %xyz, <4 x float> %uvw) !kernel_arg_base_type !0 {
  call <4 x float> @__builtin_IB_OCL_3d_ld_ro(i64 %whole, <4 x i32> %xyz, i32 0)
  call <4 x float> @__builtin_IB_OCL_3d_sample_l(i64 %anywhere, i64 16, <4 x float> %uvw, float 0.0)
  ret void
}

declare <4 x float> @__builtin_IB_OCL_3d_ld_ro(i64, <4 x i32>, i32)
declare <4 x float> @__builtin_IB_OCL_3d_sample_l(i64, i64, <4 x float>, float)

!0 = !{!"image3d_t", !"image3d_t", !"image3d_t"}
