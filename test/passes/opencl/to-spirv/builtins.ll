; Signedness comes from the mangled name. A function of the user stays.
; RUN: passmill -S -passes=opencl-to-spirv %s | FileCheck %s
; CHECK:       @__spirv_BuiltInGlobalInvocationId = external addrspace(7) constant <3 x i64>

target triple = "spirv64-unknown-unknown"

define i32 @signs(i32 %a, i32 %b) {
; CHECK-LABEL: define i32 @signs(
; CHECK-SAME:  i32 [[A:%.*]], i32 [[B:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = call spir_func i32 @__spirv_ocl_s_min.i32.i32.i32(i32 [[A]], i32 [[B]])
; CHECK-NEXT:    [[U:%.*]] = call spir_func i32 @__spirv_ocl_u_min.i32.i32.i32(i32 [[S]], i32 [[B]])
; CHECK-NEXT:    ret i32 [[U]]
; CHECK-NEXT:  }
  %s = call spir_func i32 @_Z3minii(i32 %a, i32 %b)
  %u = call spir_func i32 @_Z3minjj(i32 %s, i32 %b)
  ret i32 %u
}

define <2 x float> @scalar_for_vector(<2 x float> %v, float %x) {
; CHECK-LABEL: define <2 x float> @scalar_for_vector(
; CHECK-SAME:  <2 x float> [[V:%.*]], float [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = insertelement <2 x float> poison, float [[X]], i64 0
; CHECK-NEXT:    [[TMP2:%.*]] = shufflevector <2 x float> [[TMP1]], <2 x float> poison, <2 x i32> zeroinitializer
; CHECK-NEXT:    [[R:%.*]] = call <2 x float> @__spirv_ocl_fmax.v2f32.v2f32.v2f32(<2 x float> [[V]], <2 x float> [[TMP2]])
; CHECK-NEXT:    ret <2 x float> [[R]]
; CHECK-NEXT:  }
  %r = call spir_func <2 x float> @_Z4fmaxDv2_ff(<2 x float> %v, float %x)
  ret <2 x float> %r
}

define i8 @conversion(float %x) {
; CHECK-LABEL: define i8 @conversion(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call i8 @__spirv_ConvertFToU_sat_rte.i8.f32(float [[X]])
; CHECK-NEXT:    ret i8 [[R]]
; CHECK-NEXT:  }
  %r = call spir_func i8 @_Z21convert_uchar_sat_rtef(float %x)
  ret i8 %r
}

define <2 x i32> @true_is_all_ones(<2 x float> %v) {
; CHECK-LABEL: define <2 x i32> @true_is_all_ones(
; CHECK-SAME:  <2 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call <2 x i1> @__spirv_IsNan.v2i1.v2f32(<2 x float> [[V]])
; CHECK-NEXT:    [[R:%.*]] = select <2 x i1> [[TMP1]], <2 x i32> <i32 -1, i32 -1>, <2 x i32> zeroinitializer
; CHECK-NEXT:    ret <2 x i32> [[R]]
; CHECK-NEXT:  }
  %r = call spir_func <2 x i32> @_Z5isnanDv2_f(<2 x float> %v)
  ret <2 x i32> %r
}

define i64 @work_item() {
; CHECK-LABEL: define i64 @work_item(
; CHECK-SAME:  ) {
; CHECK-NEXT:    call void @__spirv_ControlBarrier.isVoid.i32.i32.i32(i32 2, i32 2, i32 272)
; CHECK-NEXT:    [[TMP1:%.*]] = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId, align 32
; CHECK-NEXT:    [[R:%.*]] = extractelement <3 x i64> [[TMP1]], i32 1
; CHECK-NEXT:    ret i64 [[R]]
; CHECK-NEXT:  }
  call spir_func void @_Z7barrierj(i32 1)
  %r = call spir_func i64 @_Z13get_global_idj(i32 1)
  ret i64 %r
}

define <4 x float> @sample(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %at) {
; CHECK-LABEL: define <4 x float> @sample(
; CHECK-SAME:  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE:%.*]], target("spirv.Sampler") [[SAMPLER:%.*]], <2 x float> [[AT:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage.tspirv.SampledImage_isVoid_1_0_0_0_0_0_0t.tspirv.Image_isVoid_1_0_0_0_0_0_0t.tspirv.Samplert(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE]], target("spirv.Sampler") [[SAMPLER]])
; CHECK-NEXT:    [[R:%.*]] = call <4 x float> @__spirv_ImageSampleExplicitLod.v4f32.tspirv.SampledImage_isVoid_1_0_0_0_0_0_0t.v2f32.i32.f32(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) [[TMP1]], <2 x float> [[AT]], i32 2, float 0.000000e+00)
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %r = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %at)
  ret <4 x float> %r
}

define i32 @left_alone(i32 %a) {
; CHECK-LABEL: define i32 @left_alone(
; CHECK-SAME:  i32 [[A:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call spir_func i32 @_Z4minei(i32 [[A]])
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call spir_func i32 @_Z4minei(i32 %a)
  ret i32 %r
}

declare spir_func i32 @_Z3minii(i32, i32)
declare spir_func i32 @_Z3minjj(i32, i32)
declare spir_func <2 x float> @_Z4fmaxDv2_ff(<2 x float>, float)
declare spir_func i8 @_Z21convert_uchar_sat_rtef(float)
declare spir_func <2 x i32> @_Z5isnanDv2_f(<2 x float>)
declare spir_func void @_Z7barrierj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
declare spir_func i32 @_Z4minei(i32)
; CHECK:       declare spir_func i32 @__spirv_ocl_s_min.i32.i32.i32(i32, i32)
; CHECK:       declare spir_func i32 @__spirv_ocl_u_min.i32.i32.i32(i32, i32)
; CHECK:       declare <2 x float> @__spirv_ocl_fmax.v2f32.v2f32.v2f32(<2 x float>, <2 x float>)
; CHECK:       declare i8 @__spirv_ConvertFToU_sat_rte.i8.f32(float)
; CHECK:       declare <2 x i1> @__spirv_IsNan.v2i1.v2f32(<2 x float>)
; CHECK:       declare void @__spirv_ControlBarrier.isVoid.i32.i32.i32(i32, i32, i32)
; CHECK:       declare target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage.tspirv.SampledImage_isVoid_1_0_0_0_0_0_0t.tspirv.Image_isVoid_1_0_0_0_0_0_0t.tspirv.Samplert(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
; CHECK:       declare <4 x float> @__spirv_ImageSampleExplicitLod.v4f32.tspirv.SampledImage_isVoid_1_0_0_0_0_0_0t.v2f32.i32.f32(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0), <2 x float>, i32, float)
