; RUN: passmill -S -passes=vulkan-structurize %s | FileCheck %s

define i32 @leaves_two_loops(i32 %n) {
; CHECK-LABEL: define i32 @leaves_two_loops(
; CHECK-SAME:  i32 [[N:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[OUTER:.*]]
; CHECK:       [[OUTER]]:
; CHECK-NEXT:    [[I_CARRIED_0:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[I_CARRIED_1:%.*]], %[[CONTINUE1:.*]] ]
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr blockaddress(@leaves_two_loops, %[[END:.*]]), ptr blockaddress(@leaves_two_loops, %[[CONTINUE1]]), i32 2)
; CHECK-NEXT:    br label %[[INNER:.*]]
; CHECK:       [[INNER]]:
; CHECK-NEXT:    [[J:%.*]] = phi i32 [ [[I_CARRIED_0]], %[[OUTER]] ], [ [[J_NEXT:%.*]], %[[CONTINUE:.*]] ]
; CHECK-NEXT:    [[FOUND:%.*]] = icmp eq i32 [[J]], [[N]]
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr blockaddress(@leaves_two_loops, %[[FLOW:.*]]), ptr blockaddress(@leaves_two_loops, %[[CONTINUE]]), i32 0)
; CHECK-NEXT:    br i1 [[FOUND]], label %[[FLOW]], label %[[BODY:.*]]
; CHECK:       [[BODY]]:
; CHECK-NEXT:    [[J_NEXT]] = add i32 [[J]], 1
; CHECK-NEXT:    [[MORE:%.*]] = trunc i32 [[J]] to i1
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@leaves_two_loops, %[[LATCH:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[MORE]], label %[[CONTINUE]], label %[[LATCH]]
; CHECK:       [[LATCH]]:
; CHECK-NEXT:    br label %[[FLOW]], !llvm.loop !0
; CHECK:       [[CONTINUE]]:
; CHECK-NEXT:    br label %[[INNER]]
; CHECK:       [[FLOW]]:
; CHECK-NEXT:    [[I_CARRIED_1]] = phi i32 [ [[I_CARRIED_0]], %[[INNER]] ], [ [[J_NEXT]], %[[LATCH]] ]
; CHECK-NEXT:    [[GOAL:%.*]] = phi i32 [ 5, %[[INNER]] ], [ 1, %[[LATCH]] ]
; CHECK-NEXT:    [[TMP0:%.*]] = icmp eq i32 [[GOAL]], 1
; CHECK-NEXT:    br i1 [[TMP0]], label %[[CONTINUE1]], label %[[END]]
; CHECK:       [[CONTINUE1]]:
; CHECK-NEXT:    br label %[[OUTER]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 [[J]]
; CHECK-NEXT:  }
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %body ]
  %found = icmp eq i32 %j, %n
  br i1 %found, label %end, label %body
body:
  %j.next = add i32 %j, 1
  %more = trunc i32 %j to i1
  br i1 %more, label %inner, label %latch
latch:
  br label %outer, !llvm.loop !0
end:
  ret i32 %j
}

define i32 @both_ways_back(i1 %p, i1 %q) {
; CHECK-LABEL: define i32 @both_ways_back(
; CHECK-SAME:  i1 [[P:%.*]], i1 [[Q:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP1:.*]]
; CHECK:       [[LOOP1]]:
; CHECK-NEXT:    [[I_CARRIED_0:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[I_CARRIED_1:%.*]], %[[CONTINUE:.*]] ]
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr blockaddress(@both_ways_back, %[[END:.*]]), ptr blockaddress(@both_ways_back, %[[CONTINUE]]), i32 0)
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@both_ways_back, %[[ONCE:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[P]], label %[[TWICE:.*]], label %[[ONCE]]
; CHECK:       [[TWICE]]:
; CHECK-NEXT:    br label %[[CONTINUE]]
; CHECK:       [[ONCE]]:
; CHECK-NEXT:    br i1 [[Q]], label %[[CONTINUE]], label %[[END]]
; CHECK:       [[CONTINUE]]:
; CHECK-NEXT:    [[I_CARRIED_1]] = phi i32 [ 1, %[[TWICE]] ], [ 2, %[[ONCE]] ]
; CHECK-NEXT:    br label %[[LOOP1]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 [[I_CARRIED_0]]
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %twice ], [ 1, %twice ], [ 2, %once ]
  br i1 %p, label %twice, label %once
twice:
  br i1 %q, label %loop, label %loop
once:
  br i1 %q, label %loop, label %end
end:
  ret i32 %i
}

define void @never_ends() {
; CHECK-LABEL: define void @never_ends(
; CHECK-SAME:  ) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr blockaddress(@never_ends, %[[FLOW:.*]]), ptr blockaddress(@never_ends, %[[LOOP]]), i32 0)
; CHECK-NEXT:    br label %[[LOOP]]
; CHECK:       [[FLOW]]:
; CHECK-NEXT:    unreachable
; CHECK-NEXT:  }
entry:
  br label %loop
loop:
  br label %loop
}

; The block that uses the loop's token stays inside the loop.
define void @token(i1 %done) convergent {
; CHECK-LABEL: define void @token(
; CHECK-SAME:  i1 [[DONE:%.*]]) #0 {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    call void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr blockaddress(@token, %[[END:.*]]), ptr blockaddress(@token, %[[CONTINUE:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[DONE]], label %[[BREAK:.*]], label %[[CONTINUE]]
; CHECK:       [[BREAK]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[CONTINUE]]:
; CHECK-NEXT:    br label %[[LOOP]]
; CHECK:       [[END]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  br i1 %done, label %break, label %loop
break:
  call void @work() [ "convergencectrl"(token %inner) ]
  br label %end
end:
  call void @work() [ "convergencectrl"(token %outer) ]
  ret void
}

declare void @work() convergent
declare token @llvm.experimental.convergence.entry() convergent
declare token @llvm.experimental.convergence.loop() convergent
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
; CHECK:       declare void @work() #0
; CHECK:       declare token @llvm.experimental.convergence.entry() #0
; CHECK:       declare token @llvm.experimental.convergence.loop() #0
; CHECK:       declare void @__spirv_SelectionMerge.isVoid.p0.i32(ptr, i32)
; CHECK:       declare void @__spirv_LoopMerge.isVoid.p0.p0.i32(ptr, ptr, i32)
; CHECK:       attributes #0 = { convergent }
