; RUN: passmill -passes=igc-extension-funcs-analysis,igc-add-implicit-args,igc-extension-funcs-resolution -S %s \
; RUN:   | FileCheck %s

; CHECK: @k(ptr addrspace(1) %out, i32 %vmeSubpixelMode)
; CHECK-NEXT: entry:
; CHECK-NEXT: %0 = alloca i32
; CHECK: body:
; CHECK-NEXT: store i32 %vmeSubpixelMode, ptr %0
; CHECK-NEXT: %1 = load i32, ptr %0
; CHECK-NEXT: %other = call i32 @__builtin_IB_vme_send_ime(i32 %1)
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %body
body:
  %mode = call i32 @__builtin_IB_vme_subpixel_mode()
  %wrapped = call ptr @__builtin_IB_vme_helper_get_as_t(i32 %mode)
  %plain = call i32 @__builtin_IB_vme_helper_get_handle_t(ptr %wrapped)
  %other = call i32 @__builtin_IB_vme_send_ime(i32 %plain)
  ret void
}

declare i32 @__builtin_IB_vme_subpixel_mode()
declare ptr @__builtin_IB_vme_helper_get_as_t(i32)
declare i32 @__builtin_IB_vme_helper_get_handle_t(ptr)
declare i32 @__builtin_IB_vme_send_ime(i32)
