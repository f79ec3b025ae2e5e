; Changes are written back, so two runs equal one.
; RUN: passmill -S %s -passes=igc-image-func-analysis -o %t.listed.ll
; RUN: passmill -S -passes=igc-add-implicit-args,igc-image-func-resolution < %t.listed.ll > %t.chained.ll
; RUN: passmill -S -passes=igc-image-func-analysis,igc-add-implicit-args,igc-image-func-resolution < %s > %t.once.ll
; RUN: diff %t.chained.ll %t.once.ll
; RUN: FileCheck %s < %t.once.ll

; CHECK: @k(i64 %image, i32 %imageWidth)
; CHECK-DAG: !{!"FieldFromTheFuture", i32 42}
; CHECK-DAG: !{!"OptionFromThePast", i1 true}
; CHECK-DAG: !{!"MadEnable", i1 true}
; CHECK-DAG: !{!"argId", i32 22}

; Metadata that nothing changed is left as it was.
; RUN: passmill -S %s -passes=igc-image-sampler-resolution | FileCheck %s --check-prefix=UNCHANGED
; UNCHANGED: !{!"ModuleMD", !{{[0-9]+}}, !{{[0-9]+}}}

; igc_opt writes only when told to, and then forgets what it does not know.
; RUN: igc_opt -S %s -igc-image-func-analysis | FileCheck %s --check-prefix=UNCHANGED
; RUN: igc_opt -S %s -igc-image-func-analysis -igc-serialize-metadata \
; RUN:   | FileCheck %s --check-prefix=SERIALIZED --implicit-check-not=FromThe
; SERIALIZED: !{!"MadEnable", i1 true}
; SERIALIZED: !{!"argId", i32 22}

define spir_kernel void @k(i64 %image) {
  call i32 @__builtin_IB_get_image_width(i64 %image)
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)

!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @k, !{!{!"function_type", i32 0}}}
!1 = !{!"ModuleMD", !{!"FieldFromTheFuture", i32 42}, !{!"compOpt", !{!"OptionFromThePast", i1 true}, !{!"MadEnable", i1 true}}}
