; An unroll hint becomes the loop control of an OpLoopMerge.
; RUN: passmill -S -passes=opencl-loop-hints %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define void @counted(i32 %n) {
; CHECK-LABEL: define void @counted(
; CHECK-SAME:  i32 [[N:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[K:%.*]] = phi i32 [ 0, %[[START]] ], [ [[NEXT:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    [[NEXT]] = add i32 [[K]], 1
; CHECK-NEXT:    [[MORE:%.*]] = icmp slt i32 [[NEXT]], [[N]]
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32.i32(ptr blockaddress(@counted, %[[DONE:.*]]), ptr blockaddress(@counted, %[[LOOP]]), i32 256, i32 4)
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[DONE]], !llvm.loop !0
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
start:
  br label %loop
loop:
  %k = phi i32 [ 0, %start ], [ %next, %loop ]
  %next = add i32 %k, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

define void @left_alone(i1 %more) {
; CHECK-LABEL: define void @left_alone(
; CHECK-SAME:  i1 [[MORE:%.*]]) {
; CHECK-NEXT:  [[START:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    br i1 [[MORE]], label %[[LOOP]], label %[[DONE:.*]]
; CHECK:       [[DONE]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
start:
  br label %loop
loop:
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
; CHECK:       declare void @__spirv_LoopMerge.isVoid.p0.p0.i32.i32(ptr, ptr, i32, i32)
