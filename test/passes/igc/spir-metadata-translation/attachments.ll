; RUN: passmill -passes=igc-spir-metadata-translation -S %s | FileCheck %s --implicit-check-not=opencl.compiler.options
; RUN: not passmill -passes=igc-spir-metadata-translation -platformpvc -S %s 2>&1 | FileCheck %s --check-prefix=WIDE

; WIDE: error: Kernel compiled with required subgroup size 8, which is unsupported on this platform
; CHECK: !{ptr @k, !{{[0-9]+}}}
; CHECK-DAG: !{!"function_type", i32 0}
; CHECK-DAG: !{!"OptDisable", i1 true}
; CHECK-DAG: !{!"FastRelaxedMath", i1 false}
; CHECK-DAG: !{!"vecTypeHint", !"ushort8"}
; CHECK-DAG: !{!"requiredSubGroupSize", i32 8}
; CHECK-DAG: !{!"m_OpenCLArgAddressSpacesVec[0]", i32 3}
; CHECK-DAG: !{!"m_OpenCLArgTypesVec[0]", !"char*"}
define spir_kernel void @k(ptr addrspace(3) %p) !kernel_arg_addr_space !{i32 3} !kernel_arg_type !{!"char*"}
    !vec_type_hint !{<8 x i16> undef, i32 0} !intel_reqd_sub_group_size !{i32 8} {
  ret void
}

define void @helper() {
  ret void
}

!opencl.compiler.options = !{!0}
!0 = !{!"-ze-opt-disable", !"-unheard-of"}
