; RUN: passmill -S %s -passes=igc-resource-allocator,igc-conv-ocl-to-common | FileCheck %s
; RUN: passmill -S %s -passes=igc-resource-allocator,igc-conv-ocl-to-common -platformdg2 | FileCheck %s --check-prefix=DG2
; RUN: passmill -S %s -passes=igc-conv-ocl-to-common -bindless-images | FileCheck %s --check-prefix=BINDLESS
; RUN: not passmill -S %s -passes=igc-conv-ocl-to-common 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-resource-allocator first

; CHECK-LABEL: @shapes(
; CHECK: @llvm.genx.GenISA.GetBufferPtr.{{.*}}(i32 0, i32 2)
; CHECK-NEXT: @llvm.genx.GenISA.ldptr.{{.*}}(i32 %x, i32 0, i32 7, i32 0,
; CHECK: @llvm.genx.GenISA.ldptr.{{.*}}(i32 %CoordX, i32 %CoordY, i32 7, i32 %CoordZ,
; CHECK: @llvm.genx.GenISA.sampleLptr.{{.*}}(float 1.0{{[^,]*}}, float %CoordX{{.}}, float %CoordY{{.}}, float 0.0
; CHECK: @llvm.genx.GenISA.sampleDptr.{{.*}}(float %CoordX{{.}}, float %gradXX, float %gradYX, float %CoordY{{.}}, float %gradXY, float %gradYY, float 0.0
; CHECK: @llvm.genx.GenISA.GetBufferPtr.{{.*}}(i32 0, i32 1)
; CHECK: @llvm.genx.GenISA.typedwrite.{{.*}}, i32 %x, i32 0, i32 0, i32 0, float %ColorX, float %ColorY, float %ColorZ, float %ColorW)
; CHECK: @llvm.genx.GenISA.ldptr
; DG2: @llvm.genx.GenISA.typedread
; BINDLESS-LABEL: @shapes(
; BINDLESS: %bindless_sampler = inttoptr i64 %sampler to
; BINDLESS-NEXT: @llvm.genx.GenISA.sampleLptr.{{.*}} %bindless_img{{.}}, {{.*}} %bindless_sampler,
define spir_kernel void @shapes(i64 %in, i64 %other, i64 %out, i64 %sampler, i32 %x, <4 x i32> %xyz, <2 x float> %uv)
    !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  call <4 x float> @__builtin_IB_OCL_1d_ld_ro(i64 %in, i32 %x, i32 7)
  call <4 x i32> @__builtin_IB_OCL_2darr_ldui_ro(i64 %in, <4 x i32> %xyz, i32 7)
  call <4 x float> @__builtin_IB_OCL_2d_sample_l(i64 %in, i64 %sampler, <2 x float> %uv, float 1.0)
  call <4 x float> @__builtin_IB_OCL_2d_sample_d(i64 %in, i64 %sampler, <2 x float> %uv, <2 x float> %uv, <2 x float> %uv)
  call void @__builtin_IB_write_1d_ui(i64 %out, i32 %x, <4 x i32> %xyz, i32 0)
  call <4 x float> @__builtin_IB_OCL_1d_ld_rw(i64 %out, i32 %x, i32 0)
  ret void
}

; The helper gets its indices from the calls. Inline samplers are numbered after the kernel's parameters.
; CHECK-LABEL: @helper(i64 %image, i64 %sampler, i32 %binding, i32 %binding1)
; CHECK: @llvm.genx.GenISA.GetBufferPtr.{{.*}}(i32 %binding, i32 2)
; CHECK: @llvm.genx.GenISA.GetBufferPtr.{{.*}}(i32 %binding1, i32 8)
define internal void @helper(i64 %image, i64 %sampler) {
  call <4 x float> @__builtin_IB_OCL_2d_sample_l(i64 %image, i64 %sampler, <2 x float> zeroinitializer, float 0.0)
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: %binding = select i1 %c, i32 1, i32 0
; CHECK: @helper(i64 %either, i64 %sampler, i32 %binding, i32 0)
; CHECK: @helper(i64 %other, i64 23, i32 1, i32 1)
define spir_kernel void @caller(i64 %in, i64 %other, i64 %out, i64 %sampler, i1 %c)
    !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  %either = select i1 %c, i64 %other, i64 %in
  call void @helper(i64 %either, i64 %sampler)
  call void @helper(i64 %other, i64 23)
  ret void
}

declare <4 x float> @__builtin_IB_OCL_1d_ld_ro(i64, i32, i32)
declare <4 x float> @__builtin_IB_OCL_1d_ld_rw(i64, i32, i32)
declare <4 x i32> @__builtin_IB_OCL_2darr_ldui_ro(i64, <4 x i32>, i32)
declare <4 x float> @__builtin_IB_OCL_2d_sample_l(i64, i64, <2 x float>, float)
declare <4 x float> @__builtin_IB_OCL_2d_sample_d(i64, i64, <2 x float>, <2 x float>, <2 x float>)
declare void @__builtin_IB_write_1d_ui(i64, i32, <4 x i32>, i32)

!0 = !{!"image2d_t", !"image2d_t", !"image1d_t", !"sampler_t"}
!1 = !{!"read_only", !"read_only", !"read_write", !"none"}
