; RUN: passmill -S %s -passes=resolve-image-implicit-args-for-bindless -bindless-images | FileCheck %s
; RUN: passmill -S %s -passes=resolve-image-implicit-args-for-bindless | FileCheck %s --check-prefix=BOUND

; CHECK: %[[AT:.*]] = add i64 %image, 64
; CHECK-NEXT: %imageImplicitArgs = inttoptr i64 %[[AT]] to ptr addrspace(393468)
; CHECK-NEXT: @llvm.genx.GenISA.ldraw.indexed.i32.p393468(ptr addrspace(393468) %imageImplicitArgs, i32 16, i32 8, i1 false)
; CHECK: @llvm.genx.GenISA.ldraw.indexed{{.*}}, i32 48, i32 4, i1 false)
; CHECK-NEXT: call i32 @__builtin_IB_get_address_mode
; BOUND-NOT: GenISA
define spir_kernel void @k(i64 %image, i64 %sampler) {
  call i32 @__builtin_IB_get_image_height(i64 %image)
  call i32 @__builtin_IB_get_image_channel_order(i64 %image)
  call i32 @__builtin_IB_get_address_mode(i64 %sampler)
  ret void
}

declare i32 @__builtin_IB_get_image_height(i64)
declare i32 @__builtin_IB_get_image_channel_order(i64)
declare i32 @__builtin_IB_get_address_mode(i64)
