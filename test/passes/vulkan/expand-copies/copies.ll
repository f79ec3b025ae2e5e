; RUN: passmill -S -passes=vulkan-expand-copies %s | FileCheck %s

define void @same_type() {
; CHECK-LABEL: define void @same_type(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TO:%.*]] = alloca { float, i32 }, align 8
; CHECK-NEXT:    [[FROM:%.*]] = alloca { float, i32 }, align 8
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr [8 x i8], ptr [[FROM]], i32 0
; CHECK-NEXT:    [[TMP2:%.*]] = load { float, i32 }, ptr [[TMP1]], align 4
; CHECK-NEXT:    [[TMP3:%.*]] = getelementptr [8 x i8], ptr [[TO]], i32 0
; CHECK-NEXT:    store { float, i32 } [[TMP2]], ptr [[TMP3]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %to = alloca { float, i32 }
  %from = alloca { float, i32 }
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 8, i1 false)
  ret void
}

; The gap after the byte is copied too.
define void @with_gap() {
; CHECK-LABEL: define void @with_gap(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TO:%.*]] = alloca { i8, i32 }, align 8
; CHECK-NEXT:    [[FROM:%.*]] = alloca { i8, i32 }, align 8
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr [4 x i8], ptr [[FROM]], i32 0
; CHECK-NEXT:    [[TMP2:%.*]] = load i32, ptr [[TMP1]], align 4
; CHECK-NEXT:    [[TMP3:%.*]] = getelementptr [4 x i8], ptr [[FROM]], i32 1
; CHECK-NEXT:    [[TMP4:%.*]] = load i32, ptr [[TMP3]], align 4
; CHECK-NEXT:    [[TMP5:%.*]] = getelementptr [4 x i8], ptr [[TO]], i32 0
; CHECK-NEXT:    store i32 [[TMP2]], ptr [[TMP5]], align 4
; CHECK-NEXT:    [[TMP6:%.*]] = getelementptr [4 x i8], ptr [[TO]], i32 1
; CHECK-NEXT:    store i32 [[TMP4]], ptr [[TMP6]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %to = alloca { i8, i32 }
  %from = alloca { i8, i32 }
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 8, i1 false)
  ret void
}

define void @long_fill() {
; CHECK-LABEL: define void @long_fill(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TO:%.*]] = alloca [100 x float], align 4
; CHECK-NEXT:    br label %[[COPY:.*]]
; CHECK:       [[COPY]]:
; CHECK-NEXT:    [[TMP1:%.*]] = phi i32 [ 0, [[TMP0:%.*]] ], [ [[TMP2:%.*]], %[[COPY]] ]
; CHECK-NEXT:    [[TMP2]] = add i32 [[TMP1]], 1
; CHECK-NEXT:    [[TMP3:%.*]] = getelementptr [4 x i8], ptr [[TO]], i32 [[TMP1]]
; CHECK-NEXT:    store float 0.000000e+00, ptr [[TMP3]], align 4
; CHECK-NEXT:    [[TMP4:%.*]] = icmp ult i32 [[TMP2]], 100
; CHECK-NEXT:    br i1 [[TMP4]], label %[[COPY]], label %[[COPY_DONE:.*]]
; CHECK:       [[COPY_DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %to = alloca [100 x float]
  call void @llvm.memset.p0.i32(ptr %to, i8 0, i32 400, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
