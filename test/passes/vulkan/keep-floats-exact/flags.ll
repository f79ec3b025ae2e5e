; RUN: passmill -S -passes=vulkan-keep-floats-exact,vulkan-keep-floats-exact %s | FileCheck %s

; CHECK: %exact = fmul float %x, %x, !spirv.Decorations ![[LIST:[0-9]+]]
; CHECK: %loose = fadd contract float %exact, %x{{$}}
; CHECK: ![[LIST]] = !{![[ONE:[0-9]+]]}
; CHECK: ![[ONE]] = !{i32 42}
define float @f(float %x) {
  %exact = fmul float %x, %x
  %loose = fadd contract float %exact, %x
  ret float %loose
}
