; RUN: clspv -x ir %s -o %t.spv && clspv-reflection %t.spv | FileCheck %s --check-prefixes=CHECK,PUSHED
; RUN: clspv -x ir %s -o %t.spv -max-pushconstant-size=16 && clspv-reflection %t.spv | FileCheck %s --check-prefixes=CHECK,UNIFORM
; RUN: clspv -x ir %s -o %t.spv -cluster-pod-kernel-args=0 -distinct-kernel-descriptor-sets
; RUN: clspv-reflection %t.spv -o %t.map && FileCheck %s --check-prefix=APART < %t.map
; RUN: not clspv-reflection %s 2>&1 | FileCheck %s --check-prefix=TEXT
; RUN: not clspv -x ir %s -o %t.spv -pod-ubo -pod-pushconstant 2>&1 | FileCheck %s --check-prefix=BOTH
target triple = "spir-unknown-unknown"

; CHECK: sampler,20,samplerExpr,"CLK_NORMALIZED_COORDS_FALSE|CLK_ADDRESS_CLAMP|CLK_FILTER_NEAREST",descriptorSet,0,binding,0
; CHECK: spec_constant,workgroup_size_z,spec_id,2
; CHECK-NEXT: kernel_decl,shade
; CHECK-NEXT: kernel,shade,arg,in,argOrdinal,0,descriptorSet,1,binding,0,offset,0,argKind,ro_image
; CHECK-NEXT: kernel,shade,arg,out,argOrdinal,2,descriptorSet,1,binding,1,offset,0,argKind,buffer
; PUSHED-NEXT: kernel,shade,arg,at,argOrdinal,1,offset,0,argKind,pod_pushconstant,argSize,8
; PUSHED-NEXT: kernel,shade,arg,gain,argOrdinal,3,offset,16,argKind,pod_pushconstant,argSize,16
; UNIFORM-NEXT: kernel,shade,arg,at,argOrdinal,1,descriptorSet,1,binding,2,offset,0,argKind,pod_ubo,argSize,8
; UNIFORM-NEXT: kernel,shade,arg,gain,argOrdinal,3,descriptorSet,1,binding,2,offset,16,argKind,pod_ubo,argSize,16
; APART: kernel,shade,arg,at,argOrdinal,1,descriptorSet,1,binding,1,offset,0,argKind,pod_ubo,argSize,8
; APART: kernel,clear,arg,tile,argOrdinal,0,argKind,local,arrayElemSize,8,arrayNumElemSpecId,3
; APART: kernel,clear,arg,out,argOrdinal,1,descriptorSet,2,binding,0,offset,0,argKind,buffer
; TEXT: descriptor-map.ll: error:
; BOTH: error: -pod-ubo and -pod-pushconstant cannot be used together
define spir_kernel void @shade(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, <2 x float> %at, ptr addrspace(1) %out, <4 x float> %gain) {
  %s = call target("spirv.Sampler") @__translate_sampler_initializer(i32 20)
  %texel = call <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %in, target("spirv.Sampler") %s, <2 x float> %at)
  %lit = fmul <4 x float> %texel, %gain
  store <4 x float> %lit, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @clear(ptr addrspace(3) %tile, ptr addrspace(1) %out) {
  store <2 x i32> zeroinitializer, ptr addrspace(3) %tile
  store i32 0, ptr addrspace(1) %out
  ret void
}

declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)
