; RUN: passmill -passes=igc-cleanup-indirectly-referenced-functions -S %s | FileCheck %s

@table = global ptr @listed

; CHECK: define internal spir_func void @called() {
; CHECK: define internal spir_func void @recursive() #[[RECURSIVE:[0-9]+]]
; CHECK: define spir_func void @listed() #[[KEPT:[0-9]+]]
; CHECK: declare spir_func void @imported() #[[KEPT]]
; CHECK-DAG: #[[RECURSIVE]] = { "hasRecursion" "visaStackCall" }
; CHECK-DAG: #[[KEPT]] = { "referenced-indirectly" "visaStackCall" }
define spir_func void @called() #0 {
  ret void
}

define spir_func void @recursive() #0 "hasRecursion" {
  call spir_func void @called()
  call spir_func void @recursive()
  ret void
}

define spir_func void @listed() #0 {
  ret void
}

declare spir_func void @imported() #0

attributes #0 = { "referenced-indirectly" "visaStackCall" }
