; RUN: passmill -S -passes=mem2reg %s | FileCheck %s
; RUN: passmill -S -passes=sroa %s | FileCheck %s
; An image or a sampler that is a bare pointer gets no phi either.

; CHECK-LABEL: @by_builtin(
; CHECK-NOT: phi
; CHECK: load ptr addrspace(1), ptr %image
define i32 @by_builtin(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  %image = alloca ptr addrspace(1)
  %copy = alloca ptr addrspace(1)
  store ptr addrspace(1) %a, ptr %image
  br i1 %c, label %then, label %end
then:
  store ptr addrspace(1) %b, ptr %image
  br label %end
end:
  %x = load ptr addrspace(1), ptr %image
  store ptr addrspace(1) %x, ptr %copy
  %y = load ptr addrspace(1), ptr %copy
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %y)
  ret i32 %width
}

; CHECK-LABEL: @by_spirv_builtin(
; CHECK-NOT: phi
; CHECK: load ptr addrspace(1), ptr %image
define i32 @by_spirv_builtin(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  %image = alloca ptr addrspace(1)
  store ptr addrspace(1) %a, ptr %image
  br i1 %c, label %then, label %end
then:
  store ptr addrspace(1) %b, ptr %image
  br label %end
end:
  %x = load ptr addrspace(1), ptr %image
  %order = call i32 @_Z23__spirv_ImageQueryOrderPU3AS133__spirv_Image__void_1_0_0_0_0_0_0(ptr addrspace(1) %x)
  ret i32 %order
}

; CHECK-LABEL: @by_initializer(
; CHECK-NOT: phi
; CHECK: load ptr addrspace(2), ptr %sampler
define void @by_initializer(i1 %c) {
entry:
  %sampler = alloca ptr addrspace(2)
  %a = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  store ptr addrspace(2) %a, ptr %sampler
  br i1 %c, label %then, label %end
then:
  %b = call ptr addrspace(2) @__translate_sampler_initializer(i32 20)
  store ptr addrspace(2) %b, ptr %sampler
  br label %end
end:
  %x = load ptr addrspace(2), ptr %sampler
  call void (...) @use(ptr addrspace(2) %x)
  ret void
}

; Only the caller's metadata tells what the first two pointers are. The others are buffers.
; CHECK-LABEL: @by_kernel(
; CHECK: %image{{.*}} = alloca
; CHECK-NOT: alloca
; CHECK: end:
; CHECK-NEXT: phi ptr addrspace(1) [ %{{p|q}}, {{.*}} [ %{{p|q}},
; CHECK-NEXT: load ptr addrspace(1), ptr %image
define void @by_kernel(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %image = alloca ptr addrspace(1)
  %buffer = alloca ptr addrspace(1)
  store ptr addrspace(1) %a, ptr %image
  store ptr addrspace(1) %p, ptr %buffer
  br i1 %c, label %then, label %end
then:
  store ptr addrspace(1) %b, ptr %image
  store ptr addrspace(1) %q, ptr %buffer
  br label %end
end:
  %x = load ptr addrspace(1), ptr %image
  %y = load ptr addrspace(1), ptr %buffer
  call void (...) @use(ptr addrspace(1) %x, ptr addrspace(1) %y)
  ret void
}

define spir_kernel void @kernel(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %p, ptr addrspace(1) %q) !kernel_arg_base_type !0 {
  %c = call i1 @choose()
  call void @by_kernel(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %p, ptr addrspace(1) %q)
  ret void
}

declare i1 @choose()
declare void @use(...)
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
declare i32 @_Z23__spirv_ImageQueryOrderPU3AS133__spirv_Image__void_1_0_0_0_0_0_0(ptr addrspace(1))

!0 = !{!"image2d_t", !"image2d_t", !"float*", !"float*"}
