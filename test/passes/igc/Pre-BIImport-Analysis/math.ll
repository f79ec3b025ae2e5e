; RUN: passmill -passes=igc-spir-metadata-translation,igc-Pre-BIImport-Analysis -S %s | FileCheck %s

; CHECK-LABEL: @both(
; CHECK: %angle = fmul float %x, 2.000000e+00
; CHECK: call float @_Z17__spirv_ocl_sinpif(float %angle)
; CHECK-NEXT: call float @_Z17__spirv_ocl_cospif(float %again)
define void @both(float %x) {
  %slot = alloca float
  %angle = fmul float %x, 0x401921FB60000000
  store float %angle, ptr %slot
  %again = load float, ptr %slot
  %sin = call float @_Z15__spirv_ocl_sinf(float %angle)
  %cos = call float @_Z15__spirv_ocl_cosf(float %again)
  ret void
}

; Another load needs the angle as it is.
; CHECK-LABEL: @shared(
; CHECK: fmul float %x, 0x401921FB60000000
; CHECK: @_Z15__spirv_ocl_sinf(
define float @shared(float %x) {
  %slot = alloca float
  %angle = fmul float %x, 0x401921FB60000000
  store float %angle, ptr %slot
  %first = load float, ptr %slot
  %sin = call float @_Z15__spirv_ocl_sinf(float %first)
  %second = load float, ptr %slot
  ret float %second
}

; CHECK-LABEL: @rounding(
; CHECK-NEXT: @_Z26__spirv_SConvert_Rchar_sati(
; CHECK-NEXT: @_Z29__spirv_ConvertFToS_Rchar_rtef(
define void @rounding(i32 %i, float %f) {
  %a = call i8 @_Z30__spirv_SConvert_Rchar_sat_rtei(i32 %i)
  %b = call i8 @_Z29__spirv_ConvertFToS_Rchar_rtef(float %f)
  ret void
}

declare float @_Z15__spirv_ocl_sinf(float)
declare float @_Z15__spirv_ocl_cosf(float)
declare i8 @_Z30__spirv_SConvert_Rchar_sat_rtei(i32)
declare i8 @_Z29__spirv_ConvertFToS_Rchar_rtef(float)

!opencl.compiler.options = !{!0}
!0 = !{!"-cl-match-sincospi"}
