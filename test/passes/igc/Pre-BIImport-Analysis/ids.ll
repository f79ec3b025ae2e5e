; RUN: passmill -passes=igc-Pre-BIImport-Analysis -S %s | FileCheck %s --check-prefixes=CHECK,ORDERED
; RUN: passmill -passes=igc-Pre-BIImport-Analysis -platformdg2 -S %s | FileCheck %s --implicit-check-not='"dim2", i32 2'

; ORDERED: !{!"dim2", i32 2}
; CHECK: !{!"localIDPresent", i1 true}
; CHECK: !{!"groupIDPresent", i1 false}
define spir_kernel void @k() {
  %a = call i64 @_Z12get_local_idj(i32 0)
  %b = call i32 @_Z16get_sub_group_idv()
  ret void
}

declare i64 @_Z12get_local_idj(i32)
declare i32 @_Z16get_sub_group_idv()
