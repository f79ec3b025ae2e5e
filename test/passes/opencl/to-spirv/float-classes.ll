; What nofpclass promises of a math builtin becomes fast-math flags.
; RUN: passmill -S -passes=opencl-to-spirv %s | FileCheck %s

define spir_func void @f(float %x) {
; CHECK: %both = call nnan ninf {{.*}}@__spirv_ocl_fmax
  %both = call spir_func float @_Z4fmaxff(float nofpclass(nan inf) %x, float nofpclass(nan inf) %x)
; fmax hides a NaN among its arguments, and sqrt does not.
; CHECK: %hidden = call ninf {{.*}}@__spirv_ocl_fmax
  %hidden = call spir_func float @_Z4fmaxff(float nofpclass(inf) %x, float nofpclass(nan inf) %x)
; CHECK: %shown = call nnan spir_func {{.*}}@__spirv_ocl_sqrt
  %shown = call spir_func float @_Z4sqrtf(float %x)
  ret void
}

declare spir_func nofpclass(nan inf) float @_Z4fmaxff(float, float)
declare spir_func nofpclass(nan inf) float @_Z4sqrtf(float)
