; RUN: passmill -S -passes=vulkan-structurize %s | FileCheck %s

; Two selections cannot share a merge block.
define i32 @shared_join(i1 %p, i1 %q) {
; CHECK-LABEL: define i32 @shared_join(
; CHECK-SAME:  i1 [[P:%.*]], i1 [[Q:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@shared_join, %[[END:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[P]], label %[[OUTER:.*]], label %[[END]]
; CHECK:       [[OUTER]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@shared_join, %[[FLOW:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[Q]], label %[[INNER:.*]], label %[[FLOW]]
; CHECK:       [[INNER]]:
; CHECK-NEXT:    br label %[[FLOW]]
; CHECK:       [[FLOW]]:
; CHECK-NEXT:    [[R_CARRIED_1:%.*]] = phi i32 [ 1, %[[OUTER]] ], [ 2, %[[INNER]] ]
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[END]]:
; CHECK-NEXT:    [[R_CARRIED_0:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[R_CARRIED_1]], %[[FLOW]] ]
; CHECK-NEXT:    ret i32 [[R_CARRIED_0]]
; CHECK-NEXT:  }
entry:
  br i1 %p, label %outer, label %end
outer:
  br i1 %q, label %inner, label %end
inner:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 1, %outer ], [ 2, %inner ]
  ret i32 %r
}

; The block that both tests lead to is not copied: a guard after them runs it.
define void @short_circuit(i1 %p, i1 %q) {
; CHECK-LABEL: define void @short_circuit(
; CHECK-SAME:  i1 [[P:%.*]], i1 [[Q:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@short_circuit, %[[FLOW1:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[P]], label %[[SECOND:.*]], label %[[FLOW1]]
; CHECK:       [[SECOND]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@short_circuit, %[[FLOW:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[Q]], label %[[FLOW]], label %[[EDGE:.*]]
; CHECK:       [[EDGE]]:
; CHECK-NEXT:    br label %[[FLOW]]
; CHECK:       [[FLOW]]:
; CHECK-NEXT:    [[GOAL:%.*]] = phi i32 [ 3, %[[SECOND]] ], [ 2, %[[EDGE]] ]
; CHECK-NEXT:    br label %[[FLOW1]]
; CHECK:       [[FLOW1]]:
; CHECK-NEXT:    [[GOAL2:%.*]] = phi i32 [ 2, %[[ENTRY]] ], [ [[GOAL]], %[[FLOW]] ]
; CHECK-NEXT:    [[TMP0:%.*]] = icmp eq i32 [[GOAL2]], 2
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@short_circuit, %[[END:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[TMP0]], label %[[NO:.*]], label %[[END]]
; CHECK:       [[NO]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %p, label %second, label %no
second:
  br i1 %q, label %end, label %no
no:
  call void @work()
  br label %end
end:
  ret void
}

define void @early_return(i1 %p) {
; CHECK-LABEL: define void @early_return(
; CHECK-SAME:  i1 [[P:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@early_return, %[[REST:.*]]), i32 2)
; CHECK-NEXT:    br i1 [[P]], label %[[LEAVE:.*]], label %[[REST]], !hlsl.controlflow.hint !0
; CHECK:       [[LEAVE]]:
; CHECK-NEXT:    ret void
; CHECK:       [[REST]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br i1 %p, label %leave, label %rest, !hlsl.controlflow.hint !0
leave:
  ret void
rest:
  call void @work()
  ret void
}

define void @fall_through(i32 %x) {
; CHECK-LABEL: define void @fall_through(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@fall_through, %[[FLOW:.*]]), i32 0)
; CHECK-NEXT:    switch i32 [[X]], label %[[FLOW]] [
; CHECK-NEXT:      i32 0, label %[[FIRST:.*]]
; CHECK-NEXT:      i32 1, label %[[EDGE:.*]]
; CHECK-NEXT:      i32 2, label %[[EDGE]]
; CHECK-NEXT:    ]
; CHECK:       [[FIRST]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    br label %[[FLOW]]
; CHECK:       [[EDGE]]:
; CHECK-NEXT:    br label %[[FLOW]]
; CHECK:       [[FLOW]]:
; CHECK-NEXT:    [[GOAL:%.*]] = phi i32 [ 3, %[[ENTRY]] ], [ 2, %[[FIRST]] ], [ 2, %[[EDGE]] ]
; CHECK-NEXT:    [[TMP0:%.*]] = icmp eq i32 [[GOAL]], 2
; CHECK-NEXT:    call void @__spirv_SelectionMerge.isVoid.p0.i32(ptr blockaddress(@fall_through, %[[END:.*]]), i32 0)
; CHECK-NEXT:    br i1 [[TMP0]], label %[[SECOND:.*]], label %[[END]]
; CHECK:       [[SECOND]]:
; CHECK-NEXT:    call void @work()
; CHECK-NEXT:    br label %[[END]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  switch i32 %x, label %end [ i32 0, label %first  i32 1, label %second  i32 2, label %second ]
first:
  call void @work()
  br label %second
second:
  call void @work()
  br label %end
end:
  ret void
}

define void @straight() {
; CHECK-LABEL: define void @straight(
; CHECK-SAME:  ) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  br label %end
end:
  ret void
}

declare void @work() convergent
!0 = !{!"hlsl.controlflow.hint", i32 1}
; CHECK:       declare void @work() #0
; CHECK:       declare void @__spirv_SelectionMerge.isVoid.p0.i32(ptr, i32)
; CHECK:       attributes #0 = { convergent }
