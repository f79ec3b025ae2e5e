; Intrinsics that plain operations can do are expanded. Those of an extended set stay.
; RUN: passmill -S -passes=spirv-lower-intrinsics %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @saturate(i32 %a, i32 %b) {
; CHECK-LABEL: define i32 @saturate(
; CHECK-SAME:  i32 [[A:%.*]], i32 [[B:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = sub i32 [[A]], [[B]]
; CHECK-NEXT:    [[TMP2:%.*]] = icmp ult i32 [[A]], [[B]]
; CHECK-NEXT:    [[R:%.*]] = select i1 [[TMP2]], i32 0, i32 [[TMP1]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @funnel(i32 %a, i32 %b, i32 %n) {
; CHECK-LABEL: define i32 @funnel(
; CHECK-SAME:  i32 [[A:%.*]], i32 [[B:%.*]], i32 [[N:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = urem i32 [[N]], 32
; CHECK-NEXT:    [[TMP2:%.*]] = icmp eq i32 [[TMP1]], 0
; CHECK-NEXT:    [[TMP3:%.*]] = shl i32 [[A]], [[TMP1]]
; CHECK-NEXT:    [[TMP4:%.*]] = sub i32 32, [[TMP1]]
; CHECK-NEXT:    [[TMP5:%.*]] = lshr i32 [[B]], [[TMP4]]
; CHECK-NEXT:    [[TMP6:%.*]] = or i32 [[TMP3]], [[TMP5]]
; CHECK-NEXT:    [[R:%.*]] = select i1 [[TMP2]], i32 [[A]], i32 [[TMP6]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %n)
  ret i32 %r
}

define i32 @reduce(<3 x i32> %v) {
; CHECK-LABEL: define i32 @reduce(
; CHECK-SAME:  <3 x i32> [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = extractelement <3 x i32> [[V]], i64 0
; CHECK-NEXT:    [[TMP2:%.*]] = extractelement <3 x i32> [[V]], i64 1
; CHECK-NEXT:    [[TMP3:%.*]] = extractelement <3 x i32> [[V]], i64 2
; CHECK-NEXT:    [[TMP4:%.*]] = add i32 [[TMP1]], [[TMP2]]
; CHECK-NEXT:    [[R:%.*]] = add i32 [[TMP4]], [[TMP3]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %v)
  ret i32 %r
}

define float @left_alone(float %x) {
; CHECK-LABEL: define float @left_alone(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call float @llvm.sin.f32(float [[X]])
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %r = call float @llvm.sin.f32(float %x)
  ret float %r
}
; CHECK:       declare float @llvm.sin.f32(float)
