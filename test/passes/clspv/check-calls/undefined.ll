; RUN: not passmill -S -passes=clspv-check-calls %s 2>&1 | FileCheck %s --implicit-check-not=error:

define void @k(float %x) {
  call float @llvm.floor.f32(float %x)
  call float @__spirv_glsl_Floor(float %x)
; CHECK: undefined.ll:[[@LINE+1]]:3: error: 'helper' is called but not defined
  call void @helper()
  ret void
}
declare float @llvm.floor.f32(float)
declare float @__spirv_glsl_Floor(float)
declare void @helper()
