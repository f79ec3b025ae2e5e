; Before SPIR-V 1.4 a select needs a condition for each lane, and older readers cannot take OpCompositeConstruct.
; RUN: passmill llc %s -o - | FileCheck %s

; CHECK: [[FIRST:%.*]] = OpCompositeInsert
; CHECK: [[ALL:%.*]] = OpVectorShuffle %{{.*}} [[FIRST]] [[FIRST]] 0 0 0
; CHECK: OpSelect %{{.*}} [[ALL]]

target triple = "spirv64-unknown-unknown"

define spir_func <3 x float> @choose(i1 %c, <3 x float> %a, <3 x float> %b) {
  %r = select i1 %c, <3 x float> %a, <3 x float> %b
  ret <3 x float> %r
}
