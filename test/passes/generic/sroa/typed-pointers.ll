; RUN: passmill -S -passes=sroa %s | FileCheck %s

%pair = type { i32, float }

define float @copy(%pair* %in) {
; CHECK-LABEL: define float @copy(
; CHECK-SAME:  %pair* [[IN:%.*]]) {
; CHECK-NEXT:    [[FROM:%.*]] = bitcast %pair* [[IN]] to i8*
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast i8* [[FROM]] to %pair*
; CHECK-NEXT:    [[TMP2:%.*]] = getelementptr inbounds %pair, %pair* [[TMP1]], i32 0, i32 1
; CHECK-NEXT:    [[TMP3:%.*]] = load float, float* [[TMP2]], align 4
; CHECK-NEXT:    ret float [[TMP3]]
; CHECK-NEXT:  }
  %s = alloca %pair
  %to = bitcast %pair* %s to i8*
  %from = bitcast %pair* %in to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %to, i8* align 4 %from, i64 8, i1 false)
  %f = getelementptr %pair, %pair* %s, i32 0, i32 1
  %r = load float, float* %f
  ret float %r
}

declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
