; RUN: passmill -S -passes=vulkan-lower-entry-points,vulkan-lower-entry-points %s | FileCheck %s

; CHECK: !spirv.ExecutionMode = !{!0, !1}
; CHECK: !0 = !{ptr @sized, i32 17, i32 8, i32 4, i32 2}
; CHECK: !1 = !{ptr @plain, i32 17, i32 1, i32 1, i32 1}
define void @sized() "hlsl.shader"="compute" "hlsl.numthreads"="8,4,2" {
  ret void
}

define void @plain() "hlsl.shader"="compute" {
  ret void
}

define void @helper() {
  ret void
}
