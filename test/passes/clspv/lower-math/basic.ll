; RUN: passmill -S -passes=clspv-lower-math %s | FileCheck %s --check-prefixes=CHECK,EXACT
; RUN: passmill -S -passes=clspv-lower-math -use-native-builtins=sin %s | FileCheck %s --check-prefixes=CHECK,NATIVE

; CHECK-LABEL: @direct(
; CHECK-NEXT: call float @__spirv_glsl_Floor
; CHECK-NEXT: call float @__spirv_glsl_Cos
; CHECK-NEXT: call afn float @__spirv_glsl_Sin
define void @direct(float %x) {
  %exact = call float @_Z5floorf(float %x)
  %native = call float @_Z10native_cosf(float %x)
  %relaxed = call afn float @_Z3sinf(float %x)
  ret void
}

; A half shares the function for floats. Vulkan has no sine of a double.
; CHECK-LABEL: @sines(
; EXACT-NEXT: call float @clspv.sin.f32(float %x)
; EXACT-NEXT: [[WIDE:%.+]] = fpext half %h to float
; EXACT-NEXT: call float @clspv.sin.f32(float [[WIDE]])
; NATIVE-NEXT: call float @__spirv_glsl_Sin
; NATIVE-NEXT: call half @__spirv_glsl_Sin
; CHECK-COUNT-2: call double @clspv.sin.f64(double %d)
define void @sines(float %x, half %h, double %d) {
  %a = call float @_Z3sinf(float %x)
  %b = call half @_Z3sinDh(half %h)
  %c = call double @_Z3sind(double %d)
  %e = call double @_Z3sind(double %d)
  ret void
}

; CHECK-LABEL: @long_vector(
; CHECK-COUNT-8: call float @__spirv_glsl_NMax{{.*}}, float %y)
define <8 x float> @long_vector(<8 x float> %x, float %y) {
  %larger = call <8 x float> @_Z4fmaxDv8_ff(<8 x float> %x, float %y)
  ret <8 x float> %larger
}

; What is called once is inlined.
; CHECK-LABEL: @two_results(
; CHECK-NOT: @clspv.
; CHECK: store i32 {{.*}}, ptr %exponent
; CHECK: call float @sin(
define float @two_results(float %x, ptr %exponent) {
  %fraction = call float @_Z5frexpfPi(float %x, ptr %exponent)
  %own = call float @sin(float %fraction)
  ret float %own
}

; EXACT: define internal float @clspv.sin.f32(

declare float @sin(float)
declare float @_Z5floorf(float)
declare float @_Z10native_cosf(float)
declare float @_Z3sinf(float)
declare half @_Z3sinDh(half)
declare double @_Z3sind(double)
declare <8 x float> @_Z4fmaxDv8_ff(<8 x float>, float)
declare float @_Z5frexpfPi(float, ptr)
