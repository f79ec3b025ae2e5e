; RUN: passmill -S -passes=clspv-images %s | FileCheck %s
target triple = "spir-unknown-unknown"

; A query takes the type that the reads give the image.
; CHECK-LABEL: @texels(
; CHECK: call target("spirv.SignedImage", i32, 1, 0, 0, 0, 1, 0) @clspv.view
; CHECK-NEXT: @__spirv_ImageQuerySizeLod
; CHECK: call target("spirv.SignedImage", i32, 1, 0, 0, 0, 1, 0) @clspv.view
; CHECK-NEXT: %t = call <4 x i32> @__spirv_ImageFetch{{.*}} %at, i32 2, i32 0)
; CHECK: call target("spirv.Image", i32, 1, 0, 0, 0, 2, 0) @clspv.view
; CHECK-NEXT: @__spirv_ImageWrite{{.*}} %at, <4 x i32> %t)
define spir_kernel void @texels(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out, <2 x i32> %at) {
  %w = call i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in)
  %t = call <4 x i32> @_Z11read_imagei14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, <2 x i32> %at)
  call void @_Z13write_imageui14ocl_image2d_woDv2_iDv4_j(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %out, <2 x i32> %at, <4 x i32> %t)
  ret void
}

; One literal sampler stays as it is for a plane, and is normalized for a volume.
; CHECK-LABEL: @samplers(
; CHECK: load target("spirv.Sampler"), ptr addrspace(2) @sampler.18
; CHECK: @__spirv_ImageSampleExplicitLod{{.*}} <2 x float> %uv,
; CHECK: @__spirv_glsl_Floor{{.*}} %uvw)
; CHECK: %[[SCALED:.*]] = fdiv <4 x float>
; CHECK: load target("spirv.Sampler"), ptr addrspace(2) @sampler.19
; CHECK: @__spirv_ImageSampleExplicitLod{{.*}} %[[SCALED]],
; CHECK: @clspv.NormalizedSamplerMask{{.*}} %given)
; CHECK: !{!"LiteralSampler", i32 0, i32 0, i32 18}
; CHECK: !{!"LiteralSampler", i32 0, i32 1, i32 19}
define spir_kernel void @samplers(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %plane, target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Sampler") %given, <2 x float> %uv, <4 x float> %uvw) {
  %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %plane, target("spirv.Sampler") %s, <2 x float> %uv)
  call <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Sampler") %s, <4 x float> %uvw)
  call <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Sampler") %given, <4 x float> %uvw)
  ret void
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
declare <4 x i32> @_Z11read_imagei14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)
declare void @_Z13write_imageui14ocl_image2d_woDv2_iDv4_j(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1), <2 x i32>, <4 x i32>)
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
declare <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <4 x float>)
