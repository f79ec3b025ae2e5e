; RUN: passmill -S -O2 %s | FileCheck %s --implicit-check-not='phi ptr' --implicit-check-not='select {{.*}} ptr'
; RUN: passmill -S -passes=inline,jump-threading,lcssa %s | FileCheck %s --implicit-check-not='phi ptr'
; Each function tempts one pass to merge images or samplers that are bare pointers.

define internal ptr addrspace(1) @pick(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  br i1 %c, label %first, label %second
first:
  ret ptr addrspace(1) %a
second:
  ret ptr addrspace(1) %b
}

; CHECK-LABEL: @returns(
; CHECK-NOT: @pick
; CHECK: load ptr addrspace(1)
define i32 @returns(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %image = call ptr addrspace(1) @pick(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b)
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret i32 %width
}

; CHECK-LABEL: @threading(
; CHECK: @__translate_sampler_initializer
; CHECK-NOT: @__translate_sampler_initializer
define void @threading(i1 %c) {
entry:
  br i1 %c, label %ask, label %join
ask:
  %d = call i1 @choose()
  br label %join
join:
  %known = phi i1 [ true, %entry ], [ %d, %ask ]
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  br i1 %known, label %yes, label %no
yes:
  call void @use(ptr addrspace(2) %sampler)
  ret void
no:
  ret void
}

; CHECK-LABEL: @loop_exit(
define void @loop_exit() {
entry:
  br label %loop
loop:
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 18)
  %again = call i1 @choose()
  br i1 %again, label %loop, label %exit
exit:
  call void @use(ptr addrspace(2) %sampler)
  ret void
}

; CHECK-LABEL: declare i1 @choose(
declare i1 @choose()
declare void @use(ptr addrspace(2))
declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
