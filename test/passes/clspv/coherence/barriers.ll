; RUN: passmill -S -passes=clspv-coherence %s | FileCheck %s

; CHECK: @shared = {{.*}} !spirv.Decorations
; CHECK: @read = external addrspace(11) global { [0 x i32] }{{$}}
; CHECK: @apart = external addrspace(11) global { [0 x i32] }{{$}}
@shared = external addrspace(11) global { [0 x i32] }
@read = external addrspace(11) global { [0 x i32] }
@apart = external addrspace(11) global { [0 x i32] }

define spir_kernel void @global_fence() {
  %x = load i32, ptr addrspace(11) @read
  store i32 %x, ptr addrspace(11) @shared
  call void @wait()
  ret void
}
define void @wait() {
  call void @__spirv_ControlBarrier(i32 2, i32 2, i32 72)
  ret void
}
define spir_kernel void @local_fence() {
  store i32 0, ptr addrspace(11) @apart
  call void @__spirv_ControlBarrier(i32 2, i32 2, i32 264)
  ret void
}
declare void @__spirv_ControlBarrier(i32, i32, i32)
