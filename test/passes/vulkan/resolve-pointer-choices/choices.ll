; RUN: passmill -S -passes=vulkan-resolve-pointer-choices %s | FileCheck %s

@a = external addrspace(11) global { [0 x float] }
@b = external addrspace(11) global { [0 x float] }

define float @two_buffers(i1 %c, i32 %i) {
; CHECK-LABEL: define float @two_buffers(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[I:%.*]]) {
; CHECK-NEXT:    [[P_STEP:%.*]] = select i1 [[C]], i32 [[I]], i32 0
; CHECK-NEXT:    [[P_WHICH:%.*]] = select i1 [[C]], i32 1, i32 2
; CHECK-NEXT:    [[TMP1:%.*]] = getelementptr [4 x i8], ptr addrspace(11) @a, i32 [[P_STEP]]
; CHECK-NEXT:    [[TMP2:%.*]] = getelementptr [4 x i8], ptr addrspace(11) @b, i32 [[P_STEP]]
; CHECK-NEXT:    [[TMP3:%.*]] = icmp eq i32 [[P_WHICH]], 1
; CHECK-NEXT:    br i1 [[TMP3]], label %[[CHOICE:.*]], label %[[CHOICE1:.*]]
; CHECK:       [[CHOICE]]:
; CHECK-NEXT:    [[TMP4:%.*]] = load float, ptr addrspace(11) [[TMP1]], align 4
; CHECK-NEXT:    br label %[[CHOSEN:.*]]
; CHECK:       [[CHOICE1]]:
; CHECK-NEXT:    [[TMP5:%.*]] = load float, ptr addrspace(11) [[TMP2]], align 4
; CHECK-NEXT:    br label %[[CHOSEN]]
; CHECK:       [[CHOSEN]]:
; CHECK-NEXT:    [[V:%.*]] = phi float [ [[TMP4]], %[[CHOICE]] ], [ [[TMP5]], %[[CHOICE1]] ]
; CHECK-NEXT:    ret float [[V]]
; CHECK-NEXT:  }
  %in.a = getelementptr float, ptr addrspace(11) @a, i32 %i
  %p = select i1 %c, ptr addrspace(11) %in.a, ptr addrspace(11) @b
  %v = load float, ptr addrspace(11) %p
  ret float %v
}

define void @walk(i32 %n) {
; CHECK-LABEL: define void @walk(
; CHECK-SAME:  i32 [[N:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[END:%.*]] = getelementptr float, ptr addrspace(11) @a, i32 [[N]]
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[P_STEP:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[TMP3:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[TMP0:%.*]] = getelementptr [4 x i8], ptr addrspace(11) @a, i32 [[P_STEP]]
; CHECK-NEXT:    store float 0.000000e+00, ptr addrspace(11) [[TMP0]], align 4
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[P_STEP]], 1
; CHECK-NEXT:    [[TMP2:%.*]] = icmp slt i32 [[TMP1]], [[N]]
; CHECK-NEXT:    [[TMP3]] = add i32 [[P_STEP]], 1
; CHECK-NEXT:    br i1 [[TMP2]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %end = getelementptr float, ptr addrspace(11) @a, i32 %n
  br label %loop
loop:
  %p = phi ptr addrspace(11) [ @a, %entry ], [ %next, %loop ]
  store float 0.0, ptr addrspace(11) %p
  %next = getelementptr i8, ptr addrspace(11) %p, i64 4
  %more = icmp ult ptr addrspace(11) %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i1 @is_null(i1 %c) {
; CHECK-LABEL: define i1 @is_null(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:    [[P_WHICH:%.*]] = select i1 [[C]], i32 1, i32 0
; CHECK-NEXT:    [[TMP1:%.*]] = icmp eq i32 [[P_WHICH]], 0
; CHECK-NEXT:    [[TMP2:%.*]] = icmp eq i32 [[P_WHICH]], 0
; CHECK-NEXT:    [[TMP3:%.*]] = select i1 [[TMP1]], i1 true, i1 [[TMP2]]
; CHECK-NEXT:    ret i1 [[TMP3]]
; CHECK-NEXT:  }
  %p = select i1 %c, ptr addrspace(11) @a, ptr addrspace(11) null
  %null = icmp eq ptr addrspace(11) %p, null
  ret i1 %null
}

define float @no_choice(i32 %i) {
; CHECK-LABEL: define float @no_choice(
; CHECK-SAME:  i32 [[I:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = getelementptr float, ptr addrspace(11) @a, i32 [[I]]
; CHECK-NEXT:    [[V:%.*]] = load float, ptr addrspace(11) [[P]], align 4
; CHECK-NEXT:    ret float [[V]]
; CHECK-NEXT:  }
  %p = getelementptr float, ptr addrspace(11) @a, i32 %i
  %v = load float, ptr addrspace(11) %p
  ret float %v
}
