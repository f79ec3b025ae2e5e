; RUN: passmill -S -passes='scalarizer<load-store>' %s | FileCheck %s

define void @copy(<2 x float>* %p, <2 x float>* %q) {
; CHECK-LABEL: define void @copy(
; CHECK-SAME:  <2 x float>* [[P:%.*]], <2 x float>* [[Q:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast <2 x float>* [[P]] to float*
; CHECK-NEXT:    [[V_I0:%.*]] = load float, float* [[TMP1]], align 8
; CHECK-NEXT:    [[TMP2:%.*]] = bitcast <2 x float>* [[P]] to float*
; CHECK-NEXT:    [[TMP3:%.*]] = getelementptr float, float* [[TMP2]], i32 1
; CHECK-NEXT:    [[V_I1:%.*]] = load float, float* [[TMP3]], align 4
; CHECK-NEXT:    [[TMP4:%.*]] = bitcast <2 x float>* [[Q]] to float*
; CHECK-NEXT:    store float [[V_I0]], float* [[TMP4]], align 8
; CHECK-NEXT:    [[TMP5:%.*]] = bitcast <2 x float>* [[Q]] to float*
; CHECK-NEXT:    [[TMP6:%.*]] = getelementptr float, float* [[TMP5]], i32 1
; CHECK-NEXT:    store float [[V_I1]], float* [[TMP6]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %v = load <2 x float>, <2 x float>* %p, align 8
  store <2 x float> %v, <2 x float>* %q, align 8
  ret void
}

define <2 x i1> @packed_or_volatile(<2 x i1>* %p, <2 x i32>* %q) {
; CHECK-LABEL: define <2 x i1> @packed_or_volatile(
; CHECK-SAME:  <2 x i1>* [[P:%.*]], <2 x i32>* [[Q:%.*]]) {
; CHECK-NEXT:    store volatile <2 x i32> zeroinitializer, <2 x i32>* [[Q]], align 8
; CHECK-NEXT:    [[R:%.*]] = load <2 x i1>, <2 x i1>* [[P]], align 1
; CHECK-NEXT:    ret <2 x i1> [[R]]
; CHECK-NEXT:  }
  store volatile <2 x i32> zeroinitializer, <2 x i32>* %q
  %r = load <2 x i1>, <2 x i1>* %p
  ret <2 x i1> %r
}
