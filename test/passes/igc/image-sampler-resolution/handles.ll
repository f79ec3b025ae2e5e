; RUN: not passmill -S %s -passes=igc-image-sampler-resolution 2>&1 | FileCheck %s --check-prefix=BOUND
; RUN: passmill -S %s -passes=igc-image-sampler-resolution -bindless-images | FileCheck %s
; RUN: passmill -S %s -passes=igc-image-sampler-resolution -bindless-images -regkey ForceEnableSurfaceStateSizeReloc \
; RUN:   | FileCheck %s --check-prefix=PATCHED

; BOUND: error: cannot trace the sampled image in kernel 'loaded': its trail ends at '%pair = load

; CHECK-LABEL: @loaded(
; CHECK: %[[HANDLE:.*]] = ptrtoint ptr addrspace(1) %pair to i64
; CHECK-NEXT: %sampler_offset = add i64 %[[HANDLE]], 128
; CHECK-NEXT: or i64 %sampler_offset, 1
; PATCHED: %surfaceStateSize = call i32 @llvm.genx.GenISA.staticConstantPatchValue{{.*}}__INTEL_SURFACE_STATE_SIZE
; PATCHED-NEXT: %[[SIZE:.*]] = zext i32 %surfaceStateSize to i64
; PATCHED-NEXT: shl i64 %[[SIZE]], 1
define spir_kernel void @loaded(ptr addrspace(1) %table) {
  %pair = load ptr addrspace(1), ptr addrspace(1) %table
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void @use(i64 %sampler)
  ret void
}

; Merged pairs are not mistaken for a handle.
; CHECK-LABEL: @merged(
; CHECK-NOT: = add
; CHECK: select i1 %c, i64
define spir_kernel void @merged(ptr addrspace(1) %a, ptr addrspace(2) %s, ptr addrspace(2) %t, i1 %c) {
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %t)
  %pair = select i1 %c, ptr addrspace(1) %first, ptr addrspace(1) %second
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void @use(i64 %sampler)
  ret void
}

declare ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare i64 @__builtin_IB_get_sampler(ptr addrspace(1))
declare void @use(i64)
