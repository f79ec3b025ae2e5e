; RUN: passmill -passes=igc-private-mem-usage-analysis,igc-add-implicit-args -S %s | FileCheck %s

; CHECK: @allocates(<8 x i32> %r0, ptr %privateBase)
define spir_kernel void @allocates() {
  %x = alloca i32
  ret void
}

; CHECK: @takes_struct(ptr byval({ i32 }) %s, <8 x i32> %r0, ptr %privateBase)
define spir_kernel void @takes_struct(ptr byval({ i32 }) %s) {
  ret void
}

; CHECK: @registers_only(i32 %n, <8 x i32> %r0)
define spir_kernel void @registers_only(i32 %n) {
  ret void
}
