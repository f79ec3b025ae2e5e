; RUN: not passmill -S %s -passes=igc-image-func-analysis,igc-add-implicit-args,igc-image-func-resolution 2>&1 | FileCheck %s

@mutable = addrspace(1) global i32 17
@elsewhere = external addrspace(2) constant i32

; CHECK: error: cannot trace the sampler in kernel 'k': its trail ends at '%changing = load
; CHECK: error: cannot trace the sampler in kernel 'k': its trail ends at '%external = load
; CHECK: error: cannot trace the sampler in kernel 'k': its trail ends at '%sum = add
; CHECK: error: cannot trace the sampler in kernel 'k': its trail ends at 'call void %callback(ptr %slot)'
define spir_kernel void @k(i32 %sampler, ptr %callback) {
  %changing = load i32, ptr addrspace(1) @mutable
  call i32 @__builtin_IB_get_address_mode(i32 %changing)
  %external = load i32, ptr addrspace(2) @elsewhere
  call i32 @__builtin_IB_get_address_mode(i32 %external)
  %sum = add i32 %sampler, 2
  call i32 @__builtin_IB_get_address_mode(i32 %sum)
  %slot = alloca i32
  store i32 %sampler, ptr %slot
  call void %callback(ptr %slot)
  %overwritten = load i32, ptr %slot
  call i32 @__builtin_IB_get_address_mode(i32 %overwritten)
  ret void
}

declare i32 @__builtin_IB_get_address_mode(i32)
