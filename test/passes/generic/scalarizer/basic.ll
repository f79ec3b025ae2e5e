; RUN: passmill -S -passes=scalarizer %s | FileCheck %s

define <2 x float> @loop(<2 x float> %v, i1 %c) {
; CHECK-LABEL: define <2 x float> @loop(
; CHECK-SAME:  <2 x float> [[V:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[V_I0:%.*]] = extractelement <2 x float> [[V]], i64 0
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[S_I1:%.*]] = phi float [ 0.000000e+00, %[[ENTRY]] ], [ [[N_I1:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[N_I0:%.*]] = call fast float @llvm.fabs.f32(float [[S_I1]])
; CHECK-NEXT:    [[N_I1]] = call fast float @llvm.fabs.f32(float [[V_I0]])
; CHECK-NEXT:    [[N_UPTO0:%.*]] = insertelement <2 x float> poison, float [[N_I0]], i64 0
; CHECK-NEXT:    [[N:%.*]] = insertelement <2 x float> [[N_UPTO0]], float [[N_I1]], i64 1
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret <2 x float> [[N]]
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %s = phi <2 x float> [ zeroinitializer, %entry ], [ %n, %loop ]
  %w = shufflevector <2 x float> %s, <2 x float> %v, <2 x i32> <i32 1, i32 2>
  %n = call fast <2 x float> @llvm.fabs.v2f32(<2 x float> %w)
  br i1 %c, label %loop, label %end
end:
  ret <2 x float> %n
}

define i16 @regrouped(<2 x i32> %v) {
; CHECK-LABEL: define i16 @regrouped(
; CHECK-SAME:  <2 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[V_I1:%.*]] = extractelement <2 x i32> [[V]], i64 1
; CHECK-NEXT:    [[S_I1:%.*]] = add nsw i32 [[V_I1]], 2
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast i32 [[S_I1]] to <2 x i16>
; CHECK-NEXT:    [[TMP2:%.*]] = extractelement <2 x i16> [[TMP1]], i64 1
; CHECK-NEXT:    ret i16 [[TMP2]]
; CHECK-NEXT:  }
  %s = add nsw <2 x i32> %v, <i32 1, i32 2>
  %b = bitcast <2 x i32> %s to <4 x i16>
  %r = extractelement <4 x i16> %b, i32 3
  ret i16 %r
}

define void @memory_and_calls_stay(ptr %p) {
; CHECK-LABEL: define void @memory_and_calls_stay(
; CHECK-SAME:  ptr [[P:%.*]]) {
; CHECK-NEXT:    [[V:%.*]] = load <2 x float>, ptr [[P]], align 8
; CHECK-NEXT:    [[R:%.*]] = call <2 x float> @other(<2 x float> [[V]])
; CHECK-NEXT:    store <2 x float> [[R]], ptr [[P]], align 8
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %v = load <2 x float>, ptr %p
  %r = call <2 x float> @other(<2 x float> %v)
  store <2 x float> %r, ptr %p
  ret void
}

declare <2 x float> @llvm.fabs.v2f32(<2 x float>)
declare <2 x float> @other(<2 x float>)
; CHECK:       declare float @llvm.fabs.f32(float)
