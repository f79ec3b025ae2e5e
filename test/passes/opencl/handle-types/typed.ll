; Typed pointers already say what they are, and the writer reads their names. They are left alone.
; RUN: passmill -S -passes=opencl-handle-types %s | FileCheck %s

target triple = "spir64"

%opencl.image2d_wo_t = type opaque
%opencl.event_t = type opaque
%other = type opaque

define spir_func void @handles(%opencl.image2d_wo_t addrspace(1)* %image, %opencl.event_t* %event, %other* %left_alone) {
; CHECK-LABEL: define spir_func void @handles(
; CHECK-SAME:  %opencl.image2d_wo_t addrspace(1)* [[IMAGE:%.*]], %opencl.event_t* [[EVENT:%.*]], %other* [[LEFT_ALONE:%.*]]) {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  ret void
}
