; RUN: passmill -S -passes=mem2reg %s | FileCheck %s
%opencl.sampler_t = type opaque

; A sampler's slot goes only if that takes no phi.
; CHECK-LABEL: @f(
; CHECK-NEXT: entry:
; CHECK-NEXT: %chosen = alloca
; CHECK-NOT: {{alloca|phi}}
; CHECK: call void @use(%opencl.sampler_t* %x, %opencl.sampler_t* %b)
define void @f(i1 %c, %opencl.sampler_t* %a, %opencl.sampler_t* %b) {
entry:
  %chosen = alloca %opencl.sampler_t*
  %fixed = alloca %opencl.sampler_t*
  store %opencl.sampler_t* %a, %opencl.sampler_t** %chosen
  store %opencl.sampler_t* %b, %opencl.sampler_t** %fixed
  br i1 %c, label %then, label %end
then:
  store %opencl.sampler_t* %b, %opencl.sampler_t** %chosen
  br label %end
end:
  %x = load %opencl.sampler_t*, %opencl.sampler_t** %chosen
  %y = load %opencl.sampler_t*, %opencl.sampler_t** %fixed
  call void @use(%opencl.sampler_t* %x, %opencl.sampler_t* %y)
  ret void
}
declare void @use(%opencl.sampler_t*, %opencl.sampler_t*)
