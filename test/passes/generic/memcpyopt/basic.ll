; RUN: passmill -S -passes=memcpyopt %s | FileCheck %s
; CHECK:       @weights = addrspace(2) constant [2 x float] [float 1.000000e+00, float 2.000000e+00], align 4

@weights = addrspace(2) constant [2 x float] [float 1.0, float 2.0], align 4

define float @table(i64 %i) {
; CHECK-LABEL: define float @table(
; CHECK-SAME:  i64 [[I:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = getelementptr float, ptr addrspace(2) @weights, i64 [[I]]
; CHECK-NEXT:    [[R:%.*]] = load float, ptr addrspace(2) [[P]], align 4
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %s = alloca [2 x float], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %s, ptr addrspace(2) @weights, i64 8, i1 false)
  %p = getelementptr float, ptr %s, i64 %i
  %r = load float, ptr %p
  ret float %r
}

define float @changed_afterwards(i64 %i) {
; CHECK-LABEL: define float @changed_afterwards(
; CHECK-SAME:  i64 [[I:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = alloca [2 x float], align 4
; CHECK-NEXT:    call void @llvm.memcpy.p0.p2.i64(ptr [[S]], ptr addrspace(2) @weights, i64 8, i1 false)
; CHECK-NEXT:    store float 0.000000e+00, ptr [[S]], align 4
; CHECK-NEXT:    [[P:%.*]] = getelementptr float, ptr [[S]], i64 [[I]]
; CHECK-NEXT:    [[R:%.*]] = load float, ptr [[P]], align 4
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %s = alloca [2 x float], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %s, ptr addrspace(2) @weights, i64 8, i1 false)
  store float 0.0, ptr %s
  %p = getelementptr float, ptr %s, i64 %i
  %r = load float, ptr %p
  ret float %r
}

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
