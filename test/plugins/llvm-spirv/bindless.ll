; A sample always has four components, even where the call wants one.
; RUN: passmill llc %s --spirv-ext=+SPV_INTEL_bindless_images -o - | FileCheck %s
; RUN: not passmill llc %s -o - 2>&1 | FileCheck %s --check-prefix=FORBIDDEN
; RUN: passmill llvm-spirv %s --spirv-ext=+SPV_INTEL_bindless_images -o %t.spv
; RUN: passmill llvm-spirv -r %t.spv --spirv-target-env=SPV-IR -S -o - | FileCheck %s --check-prefix=BACK

; CHECK: OpCapability BindlessImagesINTEL
; CHECK: [[FLOAT4:%.*]] = OpTypeVector %{{.*}} 4
; CHECK: [[IMAGE:%.*]] = OpConvertHandleToSampledImageINTEL
; CHECK: [[TEXEL:%.*]] = OpImageSampleExplicitLod [[FLOAT4]] [[IMAGE]]
; CHECK: [[RED:%.*]] = OpCompositeExtract %{{.*}} [[TEXEL]] 0
; CHECK: OpStore %{{.*}} [[RED]]
; FORBIDDEN: SPV_INTEL_bindless_images
; BACK: __spirv_ConvertHandleToSampledImageINTEL

target triple = "spirv64-unknown-unknown"

define spir_kernel void @red(ptr addrspace(1) %out, i64 %handle, <2 x float> %at) {
  %image = call spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_ConvertHandleToSampledImageINTEL(i64 %handle)
  %red = call spir_func float @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x float> %at, i32 2, float 0.0)
  store float %red, ptr addrspace(1) %out, align 4
  ret void
}

declare spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_ConvertHandleToSampledImageINTEL(i64)
declare spir_func float @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0), <2 x float>, i32, float)
