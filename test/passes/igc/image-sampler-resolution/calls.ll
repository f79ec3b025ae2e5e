; RUN: passmill -S %s -passes=igc-image-sampler-resolution | FileCheck %s --implicit-check-not='call {{.*}}SampledImage'

; The call sites disagree, so each passes its own answer.
; CHECK-LABEL: @takes(ptr addrspace(1) %pair, i64 %sampler)
; CHECK-NEXT: ret i64 %sampler
define internal i64 @takes(ptr addrspace(1) %pair) {
  %got = call i64 @__builtin_IB_get_sampler(ptr addrspace(1) %pair)
  ret i64 %got
}

; Its arguments are not the image and the sampler, although it returns a pair.
; CHECK-LABEL: @makes(i32 %unused, ptr addrspace(2) %s, ptr addrspace(1) %a, ptr %image)
; CHECK: %[[A:.*]] = ptrtoint ptr addrspace(1) %a to i64
; CHECK: store i64 %[[A]], ptr %image
define internal ptr addrspace(1) @makes(i32 %unused, ptr addrspace(2) %s, ptr addrspace(1) %a) readnone {
  %pair = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  ret ptr addrspace(1) %pair
}

; CHECK-LABEL: @kernel(
; CHECK-DAG: %[[FIRST:.*]] = zext i32 16 to i64
; CHECK-DAG: %[[SECOND:.*]] = ptrtoint ptr addrspace(2) %s to i64
; CHECK: @takes(ptr addrspace(1) null, i64 %[[FIRST]])
; CHECK: @takes(ptr addrspace(1) null, i64 %[[SECOND]])
; CHECK: @makes(i32 0, ptr addrspace(2) %s, ptr addrspace(1) %a, ptr %image.slot)
; CHECK-NEXT: %[[MADE:.*]] = load i64, ptr %image.slot
; CHECK-NEXT: ret i64 %[[MADE]]
define i64 @kernel(ptr addrspace(1) %a, ptr addrspace(2) %s) {
  %inline = call ptr addrspace(2) @__translate_sampler_initializer(i32 16)
  %first = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %inline)
  %second = call ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1) %a, ptr addrspace(2) %s)
  call i64 @takes(ptr addrspace(1) %first)
  call i64 @takes(ptr addrspace(1) %second)
  %made = call ptr addrspace(1) @makes(i32 0, ptr addrspace(2) %s, ptr addrspace(1) %a)
  %got = call i64 @__builtin_IB_get_image(ptr addrspace(1) %made)
  ret i64 %got
}

; CHECK-NOT: readnone

declare ptr addrspace(1) @__spirv_SampledImage(ptr addrspace(1), ptr addrspace(2))
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare i64 @__builtin_IB_get_image(ptr addrspace(1))
declare i64 @__builtin_IB_get_sampler(ptr addrspace(1))
