; RUN: passmill -passes=igc-extension-funcs-analysis,igc-add-implicit-args -S %s | FileCheck %s

; CHECK: @asks(i32 %vmeSadAdjustMode)
define spir_kernel void @asks() {
  %a = call i32 @__builtin_IB_vme_sad_adjust_mode()
  ret void
}

; CHECK: @silent()
define spir_kernel void @silent() {
  ret void
}

declare i32 @__builtin_IB_vme_sad_adjust_mode()
