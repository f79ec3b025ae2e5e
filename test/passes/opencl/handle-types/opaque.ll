; Only a mangled name or the metadata of a kernel says that a pointer is an image. An i32 may be a sampler.
; RUN: passmill -S -passes=opencl-handle-types %s | FileCheck %s

target triple = "spir64"

define spir_func <4 x float> @from_mangling(ptr addrspace(1) %image) {
; CHECK-LABEL: define spir_func <4 x float> @from_mangling(
; CHECK-SAME:  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call target("spirv.Sampler") @__spirv_ConstantSampler.tspirv.Samplert.i32.i32.i32(i32 2, i32 0, i32 0)
; CHECK-NEXT:    [[SLOT:%.*]] = alloca target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), align 8
; CHECK-NEXT:    store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE]], ptr [[SLOT]], align 8
; CHECK-NEXT:    [[AGAIN:%.*]] = load target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), ptr [[SLOT]], align 8
; CHECK-NEXT:    [[R:%.*]] = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[AGAIN]], target("spirv.Sampler") [[TMP1]], <2 x i32> zeroinitializer)
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %r = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1) %again, i32 20, <2 x i32> zeroinitializer)
  ret <4 x float> %r
}

define spir_kernel void @from_metadata(ptr addrspace(1) %volume, ptr addrspace(1) %left_alone) !kernel_arg_access_qual !0 !kernel_arg_type !1 !kernel_arg_base_type !1 {
; CHECK-LABEL: define spir_kernel void @from_metadata(
; CHECK-SAME:  target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 1) [[VOLUME:%.*]], ptr addrspace(1) [[LEFT_ALONE:%.*]]) !kernel_arg_access_qual !0 !kernel_arg_type !1 !kernel_arg_base_type !1 {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  ret void
}

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)

!0 = !{!"write_only", !"none"}
!1 = !{!"image3d_t", !"float*"}
; CHECK:       declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
; CHECK:       declare target("spirv.Sampler") @__spirv_ConstantSampler.tspirv.Samplert.i32.i32.i32(i32, i32, i32)
