; RUN: passmill -S %s -passes=igc-image-sampler-resolution | FileCheck %s

; CHECK-LABEL: @direct(
; CHECK: %[[IMAGE:.*]] = ptrtoint ptr addrspace(1) %a to i64
; CHECK-NEXT: %[[BITS:.*]] = zext i32 16 to i64
; CHECK-NEXT: call void (...) @use(i64 %[[IMAGE]], i64 %[[BITS]])
define spir_kernel void @direct(ptr addrspace(1) %a) {
  %s = call ptr addrspace(2) @__translate_sampler_initializer(i32 16)
  %pair = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %pair)
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void (...) @use(i64 %image, i64 %sampler)
  ret void
}

; CHECK-LABEL: @selected_sampler(
; CHECK-DAG: %[[GIVEN:.*]] = ptrtoint ptr addrspace(2) %given to i64
; CHECK-DAG: %[[BITS:.*]] = zext i32 18 to i64
; CHECK: %[[SAMPLER:.*]] = select i1 %c, i64 %[[BITS]], i64 %[[GIVEN]]
; CHECK: @use(i64 %[[SAMPLER]])
define spir_kernel void @selected_sampler(ptr addrspace(1) %a, ptr addrspace(2) %given, i1 %c) {
  %inline = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %s = select i1 %c, ptr addrspace(2) %inline, ptr addrspace(2) %given
  %pair = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void (...) @use(i64 %sampler)
  ret void
}

; The pairs swap places on each trip, and share their sampler.
; CHECK-LABEL: @cycle(
; CHECK-NOT: SampledImage
; CHECK: loop:
; CHECK-COUNT-2: phi i64
; CHECK-NOT: phi ptr
; CHECK: @use(i64 %image
define spir_kernel void @cycle(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(2) %s, i1 %c) {
entry:
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %b, ptr addrspace(2) %s)
  br label %loop
loop:
  %x = phi ptr addrspace(1) [ %first, %entry ], [ %y, %loop ]
  %y = phi ptr addrspace(1) [ %second, %entry ], [ %x, %loop ]
  %got = call i64 @__builtin_IB_get_image(ptr addrspace(1) %x)
  call void (...) @use(i64 %got)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The store that reaches the load counts, and the pair stays for its other users.
; CHECK-LABEL: @slot(
; CHECK: %[[B:.*]] = ptrtoint ptr addrspace(1) %b to i64
; CHECK: @use(i64 %[[B]], ptr addrspace(1) %second)
define spir_kernel void @slot(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(2) %s) {
  %slot = alloca { i32, ptr addrspace(1) }
  %field = getelementptr i8, ptr %slot, i64 8
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %b, ptr addrspace(2) %s)
  store ptr addrspace(1) %first, ptr %field
  store ptr addrspace(1) %second, ptr %field
  store i32 7, ptr %slot
  %pair = load ptr addrspace(1), ptr %field
  store ptr addrspace(1) %first, ptr %field
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %pair)
  call void (...) @use(i64 %image, ptr addrspace(1) %second)
  ret void
}

; CHECK-LABEL: @shuffled(
; CHECK: %[[B:.*]] = ptrtoint ptr addrspace(1) %b to i64
; CHECK: @use(i64 %[[B]])
define spir_kernel void @shuffled(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(2) %s) {
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %b, ptr addrspace(2) %s)
  %half = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %first, i32 0
  %both = insertelement <2 x ptr addrspace(1)> %half, ptr addrspace(1) %second, i32 1
  %swapped = shufflevector <2 x ptr addrspace(1)> %both, <2 x ptr addrspace(1)> poison, <2 x i32> <i32 1, i32 0>
  %pair = extractelement <2 x ptr addrspace(1)> %swapped, i32 0
  %image = call i64 @__builtin_IB_get_image(ptr addrspace(1) %pair)
  call void (...) @use(i64 %image)
  ret void
}

; CHECK-LABEL: @indirect_getter(
; CHECK: %[[A:.*]] = ptrtoint ptr addrspace(1) %a to i64
; CHECK-NEXT: @use(i64 %[[A]])
define spir_kernel void @indirect_getter(ptr addrspace(1) %a, ptr addrspace(2) %s) {
  %slot = alloca ptr
  store ptr @__builtin_IB_get_image, ptr %slot
  %getter = load ptr, ptr %slot
  %pair = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %image = call i64 %getter(ptr addrspace(1) %pair)
  call void (...) @use(i64 %image)
  ret void
}

; CHECK-LABEL: @unknown_sampler(
; CHECK: %s = call ptr addrspace(2) %make(i32 16)
; CHECK: ptrtoint ptr addrspace(2) %s to i64
define spir_kernel void @unknown_sampler(ptr addrspace(1) %a, ptr %make) {
  %s = call ptr addrspace(2) %make(i32 16)
  %pair = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void (...) @use(i64 %sampler)
  ret void
}

; CHECK-LABEL: @integer_sampler(
; CHECK: zext i32 %s to i64
define spir_kernel void @integer_sampler(ptr addrspace(1) %a, i32 %s) {
  %pair = call ptr addrspace(1) @__spirv_SampledImage_int(ptr addrspace(1) %a, i32 %s)
  %sampler = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  call void (...) @use(i64 %sampler)
  ret void
}

declare ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare ptr addrspace(1) @__spirv_SampledImage_int(ptr addrspace(1), i32)
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare i64 @__builtin_IB_get_image(ptr addrspace(1))
declare i64 @__builtin_IB_get_sampler(ptr addrspace(1))
declare void @use(...)
