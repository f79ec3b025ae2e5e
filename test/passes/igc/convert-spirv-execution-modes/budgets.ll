; RUN: passmill -passes=igc-convert-spirv-execution-modes -platformPtl -S %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN < %t

; CHECK: @rounded() #[[A:[0-9]+]]
; CHECK: @automatic() #[[B:[0-9]+]]
; CHECK: @other_mode() {
; CHECK: #[[A]] = { "num-grf-per-thread"="96" }
; CHECK: #[[B]] = { "num-grf-per-thread"="0" }
; WARN: warning: Requested maximum of 100 registers per thread is not supported on this platform; using 96
; WARN: warning: The kernel specifies both a num-thread-per-eu annotation
define spir_kernel void @rounded() {
  ret void
}

define spir_kernel void @automatic() "num-thread-per-eu"="8" {
  ret void
}

define spir_kernel void @other_mode() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1, !2}
!0 = !{ptr @rounded, i32 6462, !{i32 100}}
!1 = !{ptr @automatic, i32 6463, !"AutoINTEL"}
!2 = !{ptr @other_mode, i32 35, i32 16}
