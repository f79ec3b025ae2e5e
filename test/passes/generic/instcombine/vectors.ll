; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define float @swizzled_lane(<4 x float> %v) {
; CHECK-LABEL: define float @swizzled_lane(
; CHECK-SAME:  <4 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = extractelement <4 x float> [[V]], i64 3
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %s = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = extractelement <4 x float> %s, i32 0
  ret float %r
}

define float @one_lane_of_product(<4 x float> %v) {
; CHECK-LABEL: define float @one_lane_of_product(
; CHECK-SAME:  <4 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <4 x float> [[V]], i64 1
; CHECK-NEXT:    [[R:%.*]] = fmul float [[TMP1]], 3.000000e+00
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %p = fmul <4 x float> %v, <float 2.0, float 3.0, float 4.0, float 5.0>
  %r = extractelement <4 x float> %p, i32 1
  ret float %r
}

define <2 x float> @swizzles(<4 x float> %v) {
; CHECK-LABEL: define <2 x float> @swizzles(
; CHECK-SAME:  <4 x float> [[V:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = shufflevector <4 x float> [[V]], <4 x float> poison, <2 x i32> <i32 3, i32 2>
; CHECK-NEXT:    ret <2 x float> [[R]]
; CHECK-NEXT:  }
  %s = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = shufflevector <4 x float> %s, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x float> %r
}

define <4 x float> @lanes_of_two(<4 x float> %v, <4 x float> %w) {
; CHECK-LABEL: define <4 x float> @lanes_of_two(
; CHECK-SAME:  <4 x float> [[V:%.*]], <4 x float> [[W:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = shufflevector <4 x float> [[V]], <4 x float> [[W]], <4 x i32> <i32 0, i32 4, i32 7, i32 3>
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %x = extractelement <4 x float> %w, i32 0
  %y = extractelement <4 x float> %w, i32 3
  %a = insertelement <4 x float> %v, float %x, i32 1
  %r = insertelement <4 x float> %a, float %y, i32 2
  ret <4 x float> %r
}

define <4 x float> @literal(float %x, <4 x float> %old) {
; CHECK-LABEL: define <4 x float> @literal(
; CHECK-SAME:  float [[X:%.*]], <4 x float> [[OLD:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = insertelement <4 x float> <float poison, float 0.000000e+00, float 0.000000e+00, float 1.000000e+00>, float [[X]], i64 0
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %a = insertelement <4 x float> %old, float %x, i32 0
  %b = insertelement <4 x float> %a, float 0.0, i32 1
  %c = insertelement <4 x float> %b, float 0.0, i32 2
  %r = insertelement <4 x float> %c, float 1.0, i32 3
  ret <4 x float> %r
}

define <3 x float> @splat(float %x) {
; CHECK-LABEL: define <3 x float> @splat(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = fneg float [[X]]
; CHECK-NEXT:    [[TMP2:%.*]] = insertelement <3 x float> poison, float [[TMP1]], i64 0
; CHECK-NEXT:    [[R:%.*]] = shufflevector <3 x float> [[TMP2]], <3 x float> poison, <3 x i32> zeroinitializer
; CHECK-NEXT:    ret <3 x float> [[R]]
; CHECK-NEXT:  }
  %a = insertelement <3 x float> poison, float %x, i32 0
  %b = insertelement <3 x float> %a, float %x, i32 1
  %c = insertelement <3 x float> %b, float %x, i32 2
  %r = fneg <3 x float> %c
  ret <3 x float> %r
}

define float @unneeded_lane(<4 x float> %v, <4 x float> %w, float %x, i1 %c) {
; CHECK-LABEL: define float @unneeded_lane(
; CHECK-SAME:  <4 x float> [[V:%.*]], <4 x float> [[W:%.*]], float [[X:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = select i1 [[C]], <4 x float> [[V]], <4 x float> [[W]]
; CHECK-NEXT:    [[P:%.*]] = extractelement <4 x float> [[S]], i64 0
; CHECK-NEXT:    [[Q:%.*]] = extractelement <4 x float> [[S]], i64 1
; CHECK-NEXT:    [[R:%.*]] = fadd float [[P]], [[Q]]
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %a = insertelement <4 x float> %v, float %x, i32 3
  %s = select i1 %c, <4 x float> %a, <4 x float> %w
  %p = extractelement <4 x float> %s, i32 0
  %q = extractelement <4 x float> %s, i32 1
  %r = fadd float %p, %q
  ret float %r
}

; The last lane divides too, though nothing reads its result.
define i32 @divisor_keeps_lanes(<4 x i32> %v, <4 x i32> %d) {
; CHECK-LABEL: define i32 @divisor_keeps_lanes(
; CHECK-SAME:  <4 x i32> [[V:%.*]], <4 x i32> [[D:%.*]]) {
; CHECK-NEXT:    [[E:%.*]] = insertelement <4 x i32> [[D]], i32 1, i64 3
; CHECK-NEXT:    [[S:%.*]] = sdiv <4 x i32> [[V]], [[E]]
; CHECK-NEXT:    [[P:%.*]] = extractelement <4 x i32> [[S]], i64 0
; CHECK-NEXT:    [[Q:%.*]] = extractelement <4 x i32> [[S]], i64 1
; CHECK-NEXT:    [[R:%.*]] = add i32 [[P]], [[Q]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %e = insertelement <4 x i32> %d, i32 1, i64 3
  %s = sdiv <4 x i32> %v, %e
  %p = extractelement <4 x i32> %s, i64 0
  %q = extractelement <4 x i32> %s, i64 1
  %r = add i32 %p, %q
  ret i32 %r
}
