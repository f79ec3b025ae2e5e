; The handles of front ends with typed pointers.
; RUN: passmill llc %s -mtriple=spirv32 -o - | FileCheck %s

; CHECK: OpMemoryModel Physical32 OpenCL
; CHECK-DAG: OpTypeImage %{{.*}} 2D 0 0 0 0 Unknown WriteOnly
; CHECK-DAG: OpTypeImage %{{.*}} 3D 0 0 0 0 Unknown ReadOnly
; CHECK-DAG: OpTypeEvent
; CHECK-DAG: OpTypeOpaque "other"

%opencl.image2d_wo_t = type opaque
%spirv.Image._void_2_0_0_0_0_0_0 = type opaque
%opencl.event_t = type opaque
%other = type opaque

define spir_func void @f(%opencl.image2d_wo_t addrspace(1)* %a, %spirv.Image._void_2_0_0_0_0_0_0 addrspace(1)* %b, %opencl.event_t* %c, %other* %d) {
  ret void
}
