; RUN: passmill -passes=igc-agg-arg-analysis,igc-add-implicit-args -S %s | FileCheck %s

; The vector is padded to four lanes, so the second one starts at 8.
; CHECK: @vectors({{.*}} %s, i16 %const_reg_word, i16 {{[^,]*}}, i16 {{[^,]*}}, i16 {{[^,]*}}, i16 {{[^,]*}}, i16 {{[^,]*}})
define spir_kernel void @vectors(ptr byval({ [2 x <3 x i16>] }) %s) {
  ret void
}

; CHECK: @padded({ i16, float } %s, i16 %const_reg_word, i8 %const_reg_byte, i8 %const_reg_byte1, float %const_reg_fp32)
define spir_kernel void @padded({ i16, float } %s) {
  ret void
}

; CHECK: @not_a_kernel(ptr byval({ i32 }) %s)
define void @not_a_kernel(ptr byval({ i32 }) %s) {
  ret void
}

; CHECK-NOT: "structArgOffset", i32 6}
; CHECK: "structArgOffset", i32 8}
