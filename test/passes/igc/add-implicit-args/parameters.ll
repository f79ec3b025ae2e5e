; RUN: split-file %s %t
; RUN: passmill -S %t/good.ll -passes=igc-image-func-analysis,igc-add-implicit-args,igc-add-implicit-args \
; RUN:   -regkey EnableSupportBufferOffset | FileCheck %s
; RUN: not passmill -S %t/pointer.ll -passes=igc-image-func-analysis,igc-add-implicit-args 2>&1 | FileCheck %s --check-prefix=POINTER
; RUN: not passmill -S %t/caller.ll -passes=igc-image-func-analysis,igc-add-implicit-args 2>&1 | FileCheck %s --check-prefix=CALLER

;--- good.ll
; CHECK: @kernel(ptr addrspace(1) align 4 %buffer, ptr addrspace(3) %local, i64 %image, i32 %imageWidth, i32 %bufferOffset)
define spir_kernel void @kernel(ptr addrspace(1) align 4 %buffer, ptr addrspace(3) %local, i64 %image) {
  call i32 @__builtin_IB_get_image_width(i64 %image)
  ret void
}

; CHECK: @stack_called(i64 %image) #
define void @stack_called(i64 %image) "visaStackCall" {
  call i32 @__builtin_IB_get_image_width(i64 %image)
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)

;--- pointer.ll
; POINTER: error: @helper needs implicit arguments, which a call through its address cannot pass
@address = global ptr @helper

define void @helper(i64 %image) {
  call i32 @__builtin_IB_get_image_width(i64 %image)
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)

;--- caller.ll
; CALLER: error: {{.*}} run igc-callgraphscc-analysis
define void @helper(i64 %image) {
  call i32 @__builtin_IB_get_image_width(i64 %image)
  ret void
}

define spir_kernel void @kernel(i64 %image) {
  call void @helper(i64 %image)
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)
