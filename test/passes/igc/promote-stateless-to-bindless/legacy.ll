; RUN: passmill -S %s -passes=igc-resource-allocator,igc-promote-stateless-to-bindless | FileCheck %s

; The second buffer's address escapes, so it must stay an address.
; CHECK: addrspacecast ptr addrspace(1) %in to ptr addrspace(2490368)
; CHECK-NEXT: @llvm.genx.GenISA.ldraw.indexed.f32
; CHECK-NEXT: store float %{{.*}}, ptr addrspace(1) %escaping
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %escaping, i32 %i) {
  %at = getelementptr float, ptr addrspace(1) %in, i32 %i
  %x = load float, ptr addrspace(1) %at
  store float %x, ptr addrspace(1) %escaping
  call void @use(ptr addrspace(1) %escaping)
  ret void
}

declare void @use(ptr addrspace(1))

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"compOpt", !{!"UseLegacyBindlessMode", i1 true}}}
