; RUN: passmill -S %s -passes=prepare-inline-sampler-for-bindless,igc-add-implicit-args,resolve-inline-sampler-for-bindless | FileCheck %s
; RUN: not passmill -S %s -passes=resolve-inline-sampler-for-bindless 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run prepare-inline-sampler-for-bindless

; CHECK-LABEL: @kernel(i64 %inlineSampler, i64 %inlineSampler1)
; CHECK-NEXT: %[[OWN:.*]] = inttoptr i64 %inlineSampler to ptr addrspace(2)
; CHECK-NEXT: @use(ptr addrspace(2) %[[OWN]])
; CHECK-NEXT: @helper(i64 %inlineSampler1)
define spir_kernel void @kernel() {
  %s = call ptr addrspace(2) @__bindless_sampler_initializer(i32 16)
  call void @use(ptr addrspace(2) %s)
  call void @helper()
  ret void
}

; CHECK-LABEL: define internal void @helper(i64 %inlineSampler)
; CHECK-NEXT: inttoptr i64 %inlineSampler to
define internal void @helper() {
  %s = call ptr addrspace(2) @__bindless_sampler_initializer(i32 23)
  call void @use(ptr addrspace(2) %s)
  ret void
}

declare ptr addrspace(2) @__bindless_sampler_initializer(i32)
declare void @use(ptr addrspace(2))
