; RUN: passmill -S -passes=vulkan-lower-math %s | FileCheck %s

define float @direct(float %x) {
; CHECK-LABEL: define float @direct(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[FLOOR:%.*]] = call float @__spirv_glsl_Floor.f32.f32(float [[X]])
; CHECK-NEXT:    [[POWER:%.*]] = call afn float @__spirv_glsl_Pow.f32.f32.f32(float [[FLOOR]], float [[X]])
; CHECK-NEXT:    ret float [[POWER]]
; CHECK-NEXT:  }
  %floor = call float @llvm.floor.f32(float %x)
  %power = call afn float @llvm.pow.f32(float %floor, float %x)
  ret float %power
}

define i32 @leading_zeros(i32 %x) {
; CHECK-LABEL: define i32 @leading_zeros(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = call i32 @__spirv_glsl_FindUMsb.i32.i32(i32 [[X]])
; CHECK-NEXT:    [[COUNT:%.*]] = sub i32 31, [[TMP1]]
; CHECK-NEXT:    ret i32 [[COUNT]]
; CHECK-NEXT:  }
  %count = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %count
}

define i32 @remainder(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @remainder(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = sdiv i32 [[X]], [[Y]]
; CHECK-NEXT:    [[TMP2:%.*]] = mul i32 [[TMP1]], [[Y]]
; CHECK-NEXT:    [[R:%.*]] = sub i32 [[X]], [[TMP2]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = srem i32 %x, %y
  ret i32 %r
}

define float @no_intrinsic(float %x) {
; CHECK-LABEL: define float @no_intrinsic(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call float @floor(float [[X]])
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %r = call float @floor(float %x)
  ret float %r
}

declare float @floor(float)
declare float @llvm.floor.f32(float)
declare float @llvm.pow.f32(float, float)
declare i32 @llvm.ctlz.i32(i32, i1)
; CHECK:       declare float @__spirv_glsl_Floor.f32.f32(float)
; CHECK:       declare float @__spirv_glsl_Pow.f32.f32.f32(float, float)
; CHECK:       declare i32 @__spirv_glsl_FindUMsb.i32.i32(i32)
