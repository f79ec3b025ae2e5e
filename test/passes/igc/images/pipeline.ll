; RUN: passmill -S %s -passes=igc-images | FileCheck %s --check-prefixes=CHECK,BOUND --implicit-check-not=__builtin --implicit-check-not=__spirv
; RUN: passmill -S %s -passes=igc-opencl | FileCheck %s --check-prefix=OPENCL --implicit-check-not=__builtin
; RUN: passmill -S %s -passes=igc-images -bindless-images | FileCheck %s --check-prefixes=CHECK,BINDLESS --implicit-check-not=__builtin

; A helper that is not inlined samples two images, once with a parameter and once with an inline sampler.
; CHECK-LABEL: define internal <4 x float> @sample(
; BOUND: @llvm.genx.GenISA.GetBufferPtr.{{.*}}(i32 %binding, i32 2)
; BINDLESS: @llvm.genx.GenISA.ldraw.indexed
; CHECK: @llvm.genx.GenISA.sampleLptr
; OPENCL: call {{.*}} @llvm.genx.GenISA.sampleLptr
define internal <4 x float> @sample(ptr addrspace(1) %pair) {
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %pair)
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  %width = call i32 @__builtin_IB_get_image_width(i64 %image)
  %snaps = call i32 @__builtin_IB_get_snap_wa_reqd(i64 %sampler)
  %sum = add i32 %width, %snaps
  %x = sitofp i32 %sum to float
  %texel = call <4 x float> @__builtin_IB_OCL_1d_sample_l(i64 %image, i64 %sampler, float %x, float 0.0)
  ret <4 x float> %texel
}

; CHECK-LABEL: define spir_kernel void @k(
; BOUND-SAME: i32 %imageWidth, i32 %imageWidth1, i32 %smpSnapWA)
; BINDLESS-SAME: i32 %smpSnapWA, i64 %inlineSampler)
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(2) %s, ptr addrspace(1) %out) !kernel_arg_base_type !0 {
  %inline = call ptr addrspace(2) @__translate_sampler_initializer(i32 20)
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %b, ptr addrspace(2) %inline)
  %x = call <4 x float> @sample(ptr addrspace(1) %first)
  %y = call <4 x float> @sample(ptr addrspace(1) %second)
  %sum = fadd <4 x float> %x, %y
  store <4 x float> %sum, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare i64 @__builtin_IB_get_image(ptr addrspace(1))
declare i64 @__builtin_IB_get_sampler(ptr addrspace(1))
declare i32 @__builtin_IB_get_image_width(i64)
declare i32 @__builtin_IB_get_snap_wa_reqd(i64)
declare <4 x float> @__builtin_IB_OCL_1d_sample_l(i64, i64, float, float)

!0 = !{!"image1d_t", !"image1d_t", !"sampler_t", !"float4*"}
