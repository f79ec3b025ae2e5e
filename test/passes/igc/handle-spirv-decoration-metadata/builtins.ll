; RUN: passmill -passes=igc-handle-spirv-decoration-metadata -platformpvc -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN < %t

; CHECK: @g = addrspace(1) global i32 0, !spirv.Decorations !{{[0-9]+}} #0
@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6188, i32 2, !"on_host"}}

; CHECK-LABEL: @k(
; CHECK-NEXT: load i32, ptr addrspace(1) %p, align 4, !lsc.cache.ctrl ![[CACHED:[0-9]+]]
; CHECK-NEXT: store i32 0, ptr addrspace(1) %p, align 4{{$}}
; CHECK-NEXT: load i32, ptr addrspace(1) %plain, align 4{{$}}
; CHECK-NEXT: @__internal_SubgroupBlockReadINTEL_short4_cache_controls(ptr addrspace(1) %p, i32 4)
; CHECK-NEXT: @__internal_SubgroupBlockPrefetchINTEL_long_cache_controls(ptr addrspace(1) %p, i32 16, i32 4)
; CHECK-NEXT: @__internal_intel_sub_group_2d_block_read_8b_1r32x2c_cache_controls(ptr addrspace(1) %p, i32 64, i32 4)
; CHECK-NEXT: @__lsc_prefetch_cache_controls(ptr addrspace(1) %p, i32 8, i32 3, i32 2)
; WARN: warning: Unsupported cache controls configuration requested.
; WARN: warning: Prefetch to L1 is unsupported on this platform.
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %plain) !spirv.ParameterDecorations !{!0, !{}} {
  %a = load i32, ptr addrspace(1) %p, align 4
  store i32 0, ptr addrspace(1) %p, align 4
  %b = load i32, ptr addrspace(1) %plain, align 4
  %c = call <4 x i16> @_Z39__spirv_SubgroupBlockReadINTEL_Rushort4PU3AS1Kt(ptr addrspace(1) %p)
  call void @_Z34intel_sub_group_block_prefetch_ul2PU3AS1Km(ptr addrspace(1) %p)
  call void @_Z40intel_sub_group_2d_block_read_8b_1r32x2cPU3AS1vi(ptr addrspace(1) %p, i32 64)
  call void @_Z20__spirv_ocl_prefetchPU3AS1KDv2_fm(ptr addrspace(1) %p, i64 3)
  ret void
}

declare <4 x i16> @_Z39__spirv_SubgroupBlockReadINTEL_Rushort4PU3AS1Kt(ptr addrspace(1))
declare void @_Z34intel_sub_group_block_prefetch_ul2PU3AS1Km(ptr addrspace(1))
declare void @_Z40intel_sub_group_2d_block_read_8b_1r32x2cPU3AS1vi(ptr addrspace(1), i32)
declare void @_Z20__spirv_ocl_prefetchPU3AS1KDv2_fm(ptr addrspace(1), i64)

; CHECK: #0 = { "host_var_name"="on_host" }
; CHECK: ![[CACHED]] = !{i32 4}

; Loads are cached at both levels. Stores ask for write-back in L1 alone, which no hardware has.
!0 = !{!{i32 6442, i32 0, i32 1}, !{i32 6442, i32 1, i32 1}, !{i32 6443, i32 0, i32 2}, !{i32 6443, i32 1, i32 0}}
