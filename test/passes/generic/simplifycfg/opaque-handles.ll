; RUN: passmill -S -passes=simplifycfg %s | FileCheck %s

; A phi of images that are bare pointers does not become a select.
; CHECK-LABEL: @images(
; CHECK-NOT: select
; CHECK: phi ptr addrspace(1)
define i32 @images(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %image = phi ptr addrspace(1) [ %a, %entry ], [ %b, %then ]
  %width = call i32 @width(ptr addrspace(1) %image)
  ret i32 %width
}

define i32 @width(ptr addrspace(1) %image) {
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret i32 %width
}

; CHECK-LABEL: @buffers(
; CHECK: select i1 %c, ptr addrspace(1) %b, ptr addrspace(1) %a
define i32 @buffers(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %buffer = phi ptr addrspace(1) [ %a, %entry ], [ %b, %then ]
  %old = call i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) %buffer)
  ret i32 %old
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
declare i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1))
