; RUN: passmill -S %s -passes=igc-resource-allocator | FileCheck %s
; RUN: passmill -S %s -passes=igc-resource-allocator -bindless-images | FileCheck %s --check-prefix=BINDLESS

; CHECK: !{!"uavsNumType", i32 1}
; CHECK-NEXT: !{!"srvsNumType", i32 2}
; CHECK-NEXT: !{!"samplersNumType", i32 1}
; CHECK: !{!"argAllocMDListVec[0]", ![[SRV:[0-9]+]], ![[PLAIN:[0-9]+]], ![[FIRST:[0-9]+]]}
; CHECK: !{!"argAllocMDListVec[1]", !{{[0-9]+}}, ![[PLAIN]], ![[FIRST]]}
; CHECK: !{!"argAllocMDListVec[4]", ![[SRV]], ![[PLAIN]], ![[SECOND:[0-9]+]]}
; CHECK-NEXT: ![[SECOND]] = !{!"indexType", i32 1}
; BINDLESS: !{!"uavsNumType", i32 3}
; BINDLESS-NEXT: !{!"srvsNumType", i32 0}
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(2) %sampler, ptr addrspace(1) %buffer, ptr addrspace(1) %mask)
    !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  ret void
}

!0 = !{!"image2d_t", !"image3d_t", !"sampler_t", !"float*", !"image1d_t"}
!1 = !{!"read_only", !"write_only", !"none", !"none", !"read_only"}
