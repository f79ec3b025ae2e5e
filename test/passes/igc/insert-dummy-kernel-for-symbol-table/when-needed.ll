; RUN: passmill -passes=igc-insert-dummy-kernel-for-symbol-table -S %s | FileCheck %s --check-prefix=PLAIN
; RUN: passmill -S %s -passes=igc-process-func-attributes,igc-insert-dummy-kernel-for-symbol-table,igc-insert-dummy-kernel-for-symbol-table \
; RUN:   | FileCheck %s

; PLAIN-NOT: Intel_Symbol
; CHECK: define spir_kernel void @Intel_Symbol_Table_Void_Program()
; CHECK-NOT: define
; CHECK: !{ptr @Intel_Symbol_Table_Void_Program, !
define spir_kernel void @k() {
  call spir_func void @imported()
  ret void
}

declare spir_func void @imported()
