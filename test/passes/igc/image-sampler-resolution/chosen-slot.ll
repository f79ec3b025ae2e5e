; RUN: split-file %s %t
; RUN: cat %t/select.ll %t/common.ll | passmill -igc-image-sampler-resolution -S | FileCheck %s
; RUN: cat %t/phi.ll %t/common.ll | not passmill -igc-image-sampler-resolution -S 2>&1 | FileCheck %s --check-prefix=LOST

; A pair that is read from one of two stack slots is no bindless handle.
; CHECK-DAG: [[FIRST:%.*]] = ptrtoint ptr addrspace(1) %first to i64
; CHECK-DAG: [[SECOND:%.*]] = ptrtoint ptr addrspace(1) %second to i64
; CHECK: [[IMAGE:%.*]] = select i1 %c, i64 [[FIRST]], i64 [[SECOND]]
; CHECK: ret i64 [[IMAGE]]
; LOST: error: cannot trace the sampled image in function 'probe': its trail ends at '%back = load

;--- select.ll
define i64 @probe(i1 %c, ptr addrspace(1) %first, ptr addrspace(1) %second, ptr addrspace(2) %sampler) {
  %a = alloca ptr addrspace(1)
  %b = alloca ptr addrspace(1)
  %p = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %first, ptr addrspace(2) %sampler)
  %q = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %second, ptr addrspace(2) %sampler)
  store ptr addrspace(1) %p, ptr %a
  store ptr addrspace(1) %q, ptr %b
  %slot = select i1 %c, ptr %a, ptr %b
  %back = load ptr addrspace(1), ptr %slot
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %back)
  ret i64 %image
}

;--- phi.ll
define i64 @probe(i1 %c, ptr addrspace(1) %first, ptr addrspace(2) %sampler, ptr %other) {
entry:
  %a = alloca ptr addrspace(1)
  %p = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %first, ptr addrspace(2) %sampler)
  store ptr addrspace(1) %p, ptr %a
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %slot = phi ptr [ %a, %entry ], [ %other, %side ]
  %back = load ptr addrspace(1), ptr %slot
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %back)
  ret i64 %image
}

;--- common.ll
declare ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare i64 @__builtin_IB_get_image(ptr addrspace(1))
!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1}
!1 = !{!"UseBindlessImage", i1 true}
