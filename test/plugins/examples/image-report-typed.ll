; RUN: passmill --load-pass-plugin %S/../../../plugins/examples/image-report.ts -report-images -disable-output %s \
; RUN:   | FileCheck %s

; CHECK:      copy %to image image2d_t write_only
; CHECK-NEXT: copy %sampler sampler set by the host
; CHECK-EMPTY:

%opencl.image2d_wo_t = type opaque
%opencl.sampler_t = type opaque
%opencl.event_t = type opaque

define spir_kernel void @copy(%opencl.image2d_wo_t addrspace(1)* %to, %opencl.sampler_t addrspace(2)* %sampler, %opencl.event_t* %done) {
  ret void
}
