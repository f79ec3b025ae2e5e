; RUN: passmill -S -passes=vulkan-form-access-chains %s | FileCheck %s
target triple = "spirv-unknown-vulkan1.3-compute"

%item = type { i32, [3 x float], <4 x float> }
@items = external addrspace(11) global { [0 x %item] }
@colours = external addrspace(11) global { [0 x <4 x float>] }

define i32 @byte_offset_and_other_type(i64 %i) {
; CHECK-LABEL: define i32 @byte_offset_and_other_type(
; CHECK-SAME:  i64 [[I:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = trunc i64 [[I]] to i32
; CHECK-NEXT:    [[TMP2:%.*]] = getelementptr { [0 x %item] }, ptr addrspace(11) @items, i32 0, i32 0, i32 [[TMP1]], i32 1, i32 1
; CHECK-NEXT:    [[TMP3:%.*]] = load float, ptr addrspace(11) [[TMP2]], align 4
; CHECK-NEXT:    [[V:%.*]] = bitcast float [[TMP3]] to i32
; CHECK-NEXT:    ret i32 [[V]]
; CHECK-NEXT:  }
  %bytes = shl i64 %i, 5
  %item = getelementptr i8, ptr addrspace(11) @items, i64 %bytes
  %p = getelementptr i8, ptr addrspace(11) %item, i64 8
  %v = load i32, ptr addrspace(11) %p
  ret i32 %v
}

define void @scalars_of_vectors(i32 %i, float %v) {
; CHECK-LABEL: define void @scalars_of_vectors(
; CHECK-SAME:  i32 [[I:%.*]], float [[V:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = lshr i32 [[I]], 2
; CHECK-NEXT:    [[TMP2:%.*]] = and i32 [[I]], 3
; CHECK-NEXT:    [[TMP3:%.*]] = getelementptr { [0 x <4 x float>] }, ptr addrspace(11) @colours, i32 0, i32 0, i32 [[TMP1]], i32 [[TMP2]]
; CHECK-NEXT:    store float [[V]], ptr addrspace(11) [[TMP3]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %generic = addrspacecast ptr addrspace(11) @colours to ptr addrspace(4)
  %p = getelementptr float, ptr addrspace(4) %generic, i32 %i
  store float %v, ptr addrspace(4) %p
  ret void
}

define i8 @part_of_a_member() {
; CHECK-LABEL: define i8 @part_of_a_member(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr { [0 x %item] }, ptr addrspace(11) @items, i32 0, i32 0, i32 0, i32 0
; CHECK-NEXT:    [[TMP2:%.*]] = load i32, ptr addrspace(11) [[TMP1]], align 4
; CHECK-NEXT:    [[TMP3:%.*]] = lshr i32 [[TMP2]], 16
; CHECK-NEXT:    [[V:%.*]] = trunc i32 [[TMP3]] to i8
; CHECK-NEXT:    ret i8 [[V]]
; CHECK-NEXT:  }
  %v = load i8, ptr addrspace(11) getelementptr (i8, ptr addrspace(11) @items, i32 2)
  ret i8 %v
}

define i32 @already_logical() {
; CHECK-LABEL: define i32 @already_logical(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[SLOT:%.*]] = alloca i32, align 4
; CHECK-NEXT:    [[V:%.*]] = load i32, ptr [[SLOT]], align 4
; CHECK-NEXT:    ret i32 [[V]]
; CHECK-NEXT:  }
  %slot = alloca i32
  %v = load i32, ptr %slot
  ret i32 %v
}
