target triple = "spir64-unknown-unknown"

%pair = type { i32, <2 x float> }

@table = internal addrspace(2) constant [2 x %pair] [%pair { i32 1, <2 x float> <float 1.0, float 2.0> }, %pair zeroinitializer]
@shared = internal addrspace(3) global [4 x i32] undef

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) noalias %out, i32 %n) !reqd_work_group_size !0 {
entry:
  %slot = alloca %pair
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr inbounds [2 x %pair], ptr addrspace(2) @table, i64 0, i64 %id
  call void @llvm.memcpy.p0.p2.i64(ptr %slot, ptr addrspace(2) %at, i64 16, i1 false)
  %both = load %pair, ptr %slot
  %xy = extractvalue %pair %both, 1
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %xy)
  %turned = shufflevector <4 x float> %texel, <4 x float> undef, <2 x i32> <i32 3, i32 0>
  %red = extractelement <2 x float> %turned, i32 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call spir_func i32 @step(i32 %i)
  %old = atomicrmw add ptr addrspace(3) @shared, i32 %i monotonic
  call spir_func void @_Z7barrierj(i32 1)
  switch i32 %old, label %loop [ i32 7, label %done ], !llvm.loop !1
done:
  %root = call spir_func float @_Z4sqrtf(float %red)
  %low = fcmp olt float %root, 0.5
  %wide = sitofp i32 %n to float
  %chosen = select i1 %low, float %root, float %wide
  store volatile float %chosen, ptr addrspace(1) %out, align 4
  ret void
}

define spir_func i32 @step(i32 %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)

!0 = !{i32 8, i32 1, i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
