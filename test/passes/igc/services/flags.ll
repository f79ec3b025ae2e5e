; RUN: not passmill -S %s -passes=igc-wi-func-analysis -regkey NoSuchKey 2>&1 | FileCheck %s --check-prefix=KEY
; KEY: no pass reads the regkey 'NoSuchKey'
; RUN: not passmill -S %s -passes=igc-wi-func-analysis -regkey FunctionControl=many 2>&1 | FileCheck %s --check-prefix=NUMBER
; NUMBER: the regkey 'FunctionControl' takes a number, not 'many'
; RUN: not passmill -S %s -passes=igc-wi-func-analysis -platformdg2 -platformpvc 2>&1 | FileCheck %s --check-prefix=PLATFORM
; PLATFORM: give only one of -platformdg2 and -platformpvc

; RUN: igc_opt -S %s -regkey NoSuchKey,ShortImplicitPayloadHeader=0x1 -regkey=FunctionControl=many \
; RUN:   -igc-wi-func-analysis -igc-add-implicit-args | FileCheck %s
; CHECK: @k(<8 x i32> %r0, <3 x i32> %globalOffset)

define spir_kernel void @k() {
  ret void
}

!igc.functions = !{!0}
!0 = !{ptr @k, !{!{!"function_type", i32 0}}}
