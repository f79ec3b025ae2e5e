; RUN: passmill -S -passes=sroa %s | FileCheck %s

target triple = "spir64"

define float @field_of_copy(ptr addrspace(1) %in) {
; CHECK-LABEL: define float @field_of_copy(
; CHECK-SAME:  ptr addrspace(1) [[IN:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr inbounds { i32, [2 x float] }, ptr addrspace(1) [[IN]], i32 0, i32 1, i32 1
; CHECK-NEXT:    [[TMP2:%.*]] = load float, ptr addrspace(1) [[TMP1]], align 4
; CHECK-NEXT:    ret float [[TMP2]]
; CHECK-NEXT:  }
  %s = alloca { i32, [2 x float] }
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %s, ptr addrspace(1) align 4 %in, i64 12, i1 false)
  %f = getelementptr i8, ptr %s, i64 8
  %r = load float, ptr %f
  ret float %r
}

define void @filled_and_copied_out(ptr addrspace(1) %out, i32 %x) {
; CHECK-LABEL: define void @filled_and_copied_out(
; CHECK-SAME:  ptr addrspace(1) [[OUT:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr inbounds { i32, float }, ptr addrspace(1) [[OUT]], i32 0, i32 0
; CHECK-NEXT:    store i32 [[X]], ptr addrspace(1) [[TMP1]], align 8
; CHECK-NEXT:    [[TMP2:%.*]] = getelementptr inbounds { i32, float }, ptr addrspace(1) [[OUT]], i32 0, i32 1
; CHECK-NEXT:    store float 0.000000e+00, ptr addrspace(1) [[TMP2]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %s = alloca { i32, float }
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 8, i1 false)
  store i32 %x, ptr %s
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %out, ptr %s, i64 8, i1 false)
  ret void
}

define <3 x float> @three_of_four(<4 x float> %v, float %x) {
; CHECK-LABEL: define <3 x float> @three_of_four(
; CHECK-SAME:  <4 x float> [[V:%.*]], float [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = insertelement <4 x float> [[V]], float [[X]], i64 1
; CHECK-NEXT:    [[TMP2:%.*]] = shufflevector <4 x float> [[TMP1]], <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
; CHECK-NEXT:    ret <3 x float> [[TMP2]]
; CHECK-NEXT:  }
  %s = alloca <3 x float>
  store <4 x float> %v, ptr %s
  %y = getelementptr float, ptr %s, i64 1
  store float %x, ptr %y
  %r = load <3 x float>, ptr %s
  ret <3 x float> %r
}

define i16 @union(i32 %x) {
; CHECK-LABEL: define i16 @union(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast i32 [[X]] to <2 x i16>
; CHECK-NEXT:    [[TMP2:%.*]] = extractelement <2 x i16> [[TMP1]], i64 1
; CHECK-NEXT:    ret i16 [[TMP2]]
; CHECK-NEXT:  }
  %s = alloca i32
  store i32 %x, ptr %s
  %h = getelementptr i16, ptr %s, i64 1
  %r = load i16, ptr %h
  ret i16 %r
}

define target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @image_in_struct(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, i32 %x) {
; CHECK-LABEL: define target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @image_in_struct(
; CHECK-SAME:  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[V:%.*]] = insertvalue { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } poison, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE]], 1
; CHECK-NEXT:    ret target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[IMAGE]]
; CHECK-NEXT:  }
  %s = alloca { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) }
  %v = insertvalue { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } poison, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, 1
  store { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } %v, ptr %s
  %f = getelementptr { i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) }, ptr %s, i32 0, i32 1
  %r = load target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), ptr %f
  ret target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %r
}

define i32 @through_generic_pointer(i32 %x) {
; CHECK-LABEL: define i32 @through_generic_pointer(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
  %s = alloca [2 x i32]
  %keep = alloca ptr addrspace(4)
  %g = addrspacecast ptr %s to ptr addrspace(4)
  store ptr addrspace(4) %g, ptr %keep
  %p = load ptr addrspace(4), ptr %keep
  store i32 %x, ptr addrspace(4) %p
  %r = load i32, ptr %s
  ret i32 %r
}

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(ptr)
