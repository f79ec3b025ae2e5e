; RUN: passmill -passes=igc-handle-devicelib-assert -S %s | FileCheck %s

$__devicelib_assert_fail = comdat any

; CHECK: declare void @__devicelib_assert_fail(i32){{$}}
define linkonce_odr void @__devicelib_assert_fail(i32 %line) comdat {
  ret void
}

; CHECK: define void @__assert_fail(
define void @__assert_fail(i32 %line) {
  call void @__devicelib_assert_fail(i32 %line)
  ret void
}
