; Intrinsics become OpenCL.std instructions, copies or helper functions.
; RUN: passmill -S -passes=opencl-lower-intrinsics %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define float @math(float %x) {
; CHECK-LABEL: define float @math(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = call float @__spirv_ocl_sin.f32.f32(float [[X]])
; CHECK-NEXT:    [[R:%.*]] = call float @__spirv_ocl_mad.f32.f32.f32.f32(float [[S]], float [[X]], float [[X]])
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %s = call float @llvm.sin.f32(float %x)
  %r = call float @llvm.fmuladd.f32(float %s, float %x, float %x)
  ret float %r
}

define void @copy(ptr %to, ptr addrspace(1) %from, i64 %n) {
; CHECK-LABEL: define void @copy(
; CHECK-SAME:  ptr [[TO:%.*]], ptr addrspace(1) [[FROM:%.*]], i64 [[N:%.*]]) {
; CHECK-NEXT:    call void @__spirv_CopyMemorySized.isVoid.p0.p1.i64.i32.i32(ptr [[TO]], ptr addrspace(1) [[FROM]], i64 [[N]], i32 2, i32 4)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %to, ptr addrspace(1) align 4 %from, i64 %n, i1 false)
  call void @llvm.memcpy.p0.p1.i64(ptr %to, ptr addrspace(1) %from, i64 0, i1 false)
  ret void
}

define void @fill(ptr %to, i8 %byte, i64 %n) {
; CHECK-LABEL: define void @fill(
; CHECK-SAME:  ptr [[TO:%.*]], i8 [[BYTE:%.*]], i64 [[N:%.*]]) {
; CHECK-NEXT:    call spir_func void @spirv.llvm_memset_p0_i64(ptr [[TO]], i8 [[BYTE]], i64 [[N]], i1 false)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call void @llvm.memset.p0.i64(ptr %to, i8 %byte, i64 %n, i1 false)
  ret void
}

define float @left_alone(float %x) {
; CHECK-LABEL: define float @left_alone(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call float @math(float [[X]])
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
; CHECK:       declare float @__spirv_ocl_mad.f32.f32.f32.f32(float, float, float)
; CHECK:       declare void @__spirv_CopyMemorySized.isVoid.p0.p1.i64.i32.i32(ptr, ptr addrspace(1), i64, i32, i32)
; CHECK-LABEL: define linkonce_odr spir_func void @spirv.llvm_memset_p0_i64(
; CHECK-SAME:  ptr [[TMP0:%.*]], i8 [[TMP1:%.*]], i64 [[TMP2:%.*]], i1 [[TMP3:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[TMP4:%.*]] = icmp eq i64 0, [[TMP2]]
; CHECK-NEXT:    br i1 [[TMP4]], label %[[DONE:.*]], label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[TMP5:%.*]] = phi i64 [ 0, %[[ENTRY]] ], [ [[TMP8:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[TMP6:%.*]] = call ptr @__spirv_Bitcast.p0.p0(ptr [[TMP0]])
; CHECK-NEXT:    [[TMP7:%.*]] = getelementptr inbounds i8, ptr [[TMP6]], i64 [[TMP5]]
; CHECK-NEXT:    store i8 [[TMP1]], ptr [[TMP7]], align 1
; CHECK-NEXT:    [[TMP8]] = add i64 [[TMP5]], 1
; CHECK-NEXT:    [[TMP9:%.*]] = icmp ult i64 [[TMP8]], [[TMP2]]
; CHECK-NEXT:    br i1 [[TMP9]], label %[[LOOP]], label %[[DONE]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %r = call float @math(float %x)
  ret float %r
}
; CHECK:       declare ptr @__spirv_Bitcast.p0.p0(ptr)
; CHECK:       declare float @__spirv_ocl_sin.f32.f32(float)
