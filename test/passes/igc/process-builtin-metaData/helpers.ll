; RUN: passmill -passes=igc-spir-metadata-translation,igc-process-builtin-metaData -S %s | FileCheck %s

; CHECK: @k() #0
define spir_kernel void @k() {
  ret void
}

; CHECK: @helper(<2 x float> %point) #0
define void @helper(<2 x float> %point) {
  ret void
}

; CHECK: declare void @elsewhere(){{$}}
declare void @elsewhere()

; CHECK: #0 = { convergent }
; CHECK-DAG: !{!"function_type", i32 0}
; CHECK-DAG: !{!"function_type", i32 2}
; CHECK-DAG: !{!"m_OpenCLArgBaseTypesVec[0]", !"<2 x float>"}
; CHECK-DAG: !{!"m_OpenCLArgNamesVec[0]", !"point"}
