; RUN: passmill -S -passes=loop-unroll,simplifycfg %s | FileCheck %s

define void @private_array(i32 %n, ptr %out) {
; CHECK-LABEL: define void @private_array(
; CHECK-SAME:  i32 [[N:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = alloca [8 x i32], align 4
; CHECK-NEXT:    store i32 [[N]], ptr [[A]], align 4
; CHECK-NEXT:    [[P_2:%.*]] = getelementptr i32, ptr [[A]], i32 1
; CHECK-NEXT:    store i32 [[N]], ptr [[P_2]], align 4
; CHECK-NEXT:    [[P_3:%.*]] = getelementptr i32, ptr [[A]], i32 2
; CHECK-NEXT:    store i32 [[N]], ptr [[P_3]], align 4
; CHECK-NEXT:    [[P_4:%.*]] = getelementptr i32, ptr [[A]], i32 3
; CHECK-NEXT:    store i32 [[N]], ptr [[P_4]], align 4
; CHECK-NEXT:    [[P_5:%.*]] = getelementptr i32, ptr [[A]], i32 4
; CHECK-NEXT:    store i32 [[N]], ptr [[P_5]], align 4
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[A]], i32 5
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %a = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 %n, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @asked(i32 %n, ptr %out) {
; CHECK-LABEL: define void @asked(
; CHECK-SAME:  i32 [[N:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    store i32 [[N]], ptr [[OUT]], align 4
; CHECK-NEXT:    [[P_2:%.*]] = getelementptr i32, ptr [[OUT]], i32 1
; CHECK-NEXT:    store i32 [[N]], ptr [[P_2]], align 4
; CHECK-NEXT:    [[P_3:%.*]] = getelementptr i32, ptr [[OUT]], i32 2
; CHECK-NEXT:    store i32 [[N]], ptr [[P_3]], align 4
; CHECK-NEXT:    [[P_4:%.*]] = getelementptr i32, ptr [[OUT]], i32 3
; CHECK-NEXT:    store i32 [[N]], ptr [[P_4]], align 4
; CHECK-NEXT:    [[P_5:%.*]] = getelementptr i32, ptr [[OUT]], i32 4
; CHECK-NEXT:    store i32 [[N]], ptr [[P_5]], align 4
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[OUT]], i32 5
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %out, i32 %i
  store i32 %n, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

define void @no_gain(i32 %n, ptr %out) {
; CHECK-LABEL: define void @no_gain(
; CHECK-SAME:  i32 [[N:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[OUT]], i32 [[I]]
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    [[NEXT]] = add i32 [[I]], 1
; CHECK-NEXT:    [[MORE:%.*]] = icmp ult i32 [[NEXT]], 6
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %out, i32 %i
  store i32 %n, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %end
end:
  ret void
}

define void @forbidden(i32 %n, ptr %out) {
; CHECK-LABEL: define void @forbidden(
; CHECK-SAME:  i32 [[N:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = alloca [8 x i32], align 4
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[A]], i32 [[I]]
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    [[NEXT]] = add i32 [[I]], 1
; CHECK-NEXT:    [[MORE:%.*]] = icmp ult i32 [[NEXT]], 6
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[END:.*]], !llvm.loop !0
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %a = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 %n, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %end, !llvm.loop !1
end:
  ret void
}

define void @unknown_count(i32 %n, ptr %out) {
; CHECK-LABEL: define void @unknown_count(
; CHECK-SAME:  i32 [[N:%.*]], ptr [[OUT:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = alloca [8 x i32], align 4
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[I:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[A]], i32 [[I]]
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    [[NEXT]] = add i32 [[I]], 1
; CHECK-NEXT:    [[MORE:%.*]] = icmp ult i32 [[NEXT]], [[N]]
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %a = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i32 %i
  store i32 %n, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

define i32 @test_at_top(i32 %x) {
; CHECK-LABEL: define i32 @test_at_top(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[Q_2:%.*]] = mul i32 [[X]], [[X]]
; CHECK-NEXT:    [[Q_3:%.*]] = mul i32 [[Q_2]], [[X]]
; CHECK-NEXT:    ret i32 [[Q_3]]
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %p = phi i32 [ 1, %entry ], [ %q, %body ]
  %more = icmp slt i32 %i, 3
  br i1 %more, label %body, label %end
body:
  %q = mul i32 %p, %x
  %next = add i32 %i, 1
  br label %loop
end:
  ret i32 %p
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.enable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
; CHECK:       !0 = distinct !{!0, !1}
; CHECK-NEXT:  !1 = !{!"llvm.loop.unroll.disable"}
