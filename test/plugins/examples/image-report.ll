; DEFINE: %{report} = passmill --load-pass-plugin %S/../../../plugins/examples/image-report.ts -disable-output %s
; RUN: %{report} -report-images | FileCheck %s --match-full-lines --implicit-check-not=helper
; RUN: %{report} -report-images -report-format=json | FileCheck %s --check-prefix=JSON

; CHECK:      kernel name kind details
; CHECK-NEXT: blur %source image image2d_t read_only
; CHECK-NEXT: blur %layers image image2d_array_t write_only
; CHECK-NEXT: blur %given sampler set by the host
; CHECK-NEXT: blur inline sampler unnormalized clamp_to_edge nearest
; CHECK-NEXT: blur inline sampler normalized repeat linear
; CHECK-NEXT: declared %0 image image3d_t read_write
; CHECK-EMPTY:

; JSON:      "kernel": "blur",
; JSON-NEXT: "name": "%source",
; JSON-NEXT: "kind": "image",
; JSON-NEXT: "details": "image2d_t read_only"

define spir_kernel void @blur(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source,
                              target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1) %layers,
                              target("spirv.Sampler") %given, i32 %radius) {
  %edge = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  %same = call target("spirv.Sampler") @__translate_sampler_initializer(i32 18)
  %tiled = call target("spirv.Sampler") @__translate_sampler_initializer(i32 39)
  ret void
}

define spir_kernel void @declared(ptr addrspace(1), ptr addrspace(1)) !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  ret void
}

define spir_func void @helper(target("spirv.Sampler") %sampler) {
  ret void
}

declare target("spirv.Sampler") @__translate_sampler_initializer(i32)

!0 = !{!"image3d_t", !"float*"}
!1 = !{!"read_write", !"none"}
