; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-library %s -o - | FileCheck %s

; Typed pointers are accepted, and a parameter points to what it is used as.
; CHECK: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK: %[[#PAIR:]] = OpTypeStruct %[[#]] %[[#FLOAT]]
; CHECK: %[[#POINTER:]] = OpTypePointer Function %[[#PAIR]]
; CHECK-LABEL: Begin function second
; CHECK: %[[#P:]] = OpFunctionParameter %[[#POINTER]]
; CHECK: OpAccessChain %[[#]] %[[#P]]
define float @second({ i32, float }* %p) {
  %field = getelementptr { i32, float }, { i32, float }* %p, i32 0, i32 1
  %v = load float, float* %field
  ret float %v
}
