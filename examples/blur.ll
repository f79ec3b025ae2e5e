; A kernel as it looks after SPIR-V translation: it samples one image with one of two inline samplers.
target triple = "spir64-unknown-unknown"

define spir_kernel void @blur(ptr addrspace(1) %image, ptr addrspace(1) %out, <2 x float> %at, i1 %smooth) {
entry:
  %nearest = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %linear = call ptr addrspace(2) @__translate_sampler_initializer(i32 34)
  %sampler = select i1 %smooth, ptr addrspace(2) %linear, ptr addrspace(2) %nearest
  %pair = call spir_func ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
  %image.id = call spir_func i64 @__builtin_IB_get_image(ptr addrspace(1) %pair)
  %sampler.id = call spir_func i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  %texel = call spir_func <4 x float> @__builtin_IB_OCL_2d_sample_l(i64 %image.id, i64 %sampler.id, <2 x float> %at, float 0.0)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare spir_func ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare spir_func i64 @__builtin_IB_get_image(ptr addrspace(1))
declare spir_func i64 @__builtin_IB_get_sampler(ptr addrspace(1))
declare spir_func <4 x float> @__builtin_IB_OCL_2d_sample_l(i64, i64, <2 x float>, float)
