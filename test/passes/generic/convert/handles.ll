; RUN: split-file %s %t
; RUN: passmill --llvm-version=15 -S %t/target.ll | FileCheck %s --check-prefix=TYPED
; RUN: passmill --llvm-version=14 -S %t/bare.ll | FileCheck %s --check-prefix=TYPED
; RUN: passmill --llvm-version=19 -S %t/bare.ll | FileCheck %s --check-prefix=TARGET
; RUN: passmill --llvm-version=14 %t/target.ll | passmill --llvm-version=22 -S | FileCheck %s --check-prefix=TARGET
; RUN: passmill --llvm-version=16 -S %t/target.ll | FileCheck %s --check-prefix=TARGET
; RUN: passmill --llvm-version=15 --opaque-pointers -S %t/target.ll | FileCheck %s --check-prefix=BARE
; RUN: passmill --llvm-version=22 -S %t/cast.ll | FileCheck %s --check-prefix=CAST

; TYPED: target triple = "spir64-unknown-unknown"
; TYPED: @k(%opencl.image2d_ro_t addrspace(1)* {{.*}}%image, <4 x i32> addrspace(1)* %unused)
; TYPED-NEXT: %s = call %opencl.sampler_t addrspace(2)* @__translate_sampler_initializer(i32 16)
; TYPED-NEXT: (%opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %s,

; TARGET: @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) %unused)
; TARGET-NEXT: %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 16)

; BARE: @k(ptr addrspace(1) %image,
; BARE-NEXT: %s = call ptr addrspace(2) @

; An image that is used as a pointer stays one.
; CAST: @k(ptr addrspace(1) %image)
; CAST-NEXT: ptrtoint ptr addrspace(1) %image

;--- target.ll
target triple = "spirv64"
define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) %unused) !kernel_arg_base_type !0 {
  %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 16)
  %v = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %s, <2 x i32> zeroinitializer)
  ret void
}
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32>)
!0 = !{!"image2d_t", !"uint __attribute__((ext_vector_type(4)))*"}

;--- bare.ll
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) nocapture %image, ptr addrspace(1) %unused) !kernel_arg_base_type !0 {
  %s = call ptr addrspace(2) @__translate_sampler_initializer(i32 16)
  %v = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1) %image, ptr addrspace(2) %s, <2 x i32> zeroinitializer)
  ret void
}
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), ptr addrspace(2), <2 x i32>)
!0 = !{!"image2d_t", !"int4*"}

;--- cast.ll
target triple = "spir64"
%opencl.image2d_ro_t = type opaque
define i64 @k(%opencl.image2d_ro_t addrspace(1)* %image) {
  %id = ptrtoint %opencl.image2d_ro_t addrspace(1)* %image to i64
  ret i64 %id
}
