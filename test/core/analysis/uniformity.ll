; RUN: passmill -disable-output -passes='print<uniformity>' %s 2>&1 | FileCheck %s

; CHECK: %n: uniform
; CHECK: %id: divergent
; CHECK-NEXT: %group: uniform
; CHECK-NEXT: %shared: uniform
; CHECK-NEXT: %slot: divergent
; CHECK-NEXT: %own: divergent
; CHECK-NEXT: %same: uniform
; CHECK: %test: uniform control
; CHECK: br: divergent
; CHECK: %then: divergent control
; CHECK: %join: uniform control
; CHECK-NEXT: %chosen: divergent
; CHECK-NEXT: %agreed: uniform
; CHECK: %outer: uniform
define spir_kernel void @branches(i32 %n, ptr addrspace(1) %p, i1 %flag) {
entry:
  %id = call i32 @_Z12get_local_idj(i32 0)
  %group = call i32 @_Z12get_group_idj(i32 0)
  %shared = load i32, ptr addrspace(1) %p
  %slot = alloca i32
  %own = load i32, ptr %slot
  %same = call i32 @_Z19sub_group_broadcastij(i32 %id, i32 0)
  br i1 %flag, label %test, label %end
test:
  %low = icmp ult i32 %id, %n
  br i1 %low, label %then, label %join
then:
  br label %join
join:
  %chosen = phi i32 [ 1, %then ], [ 2, %test ]
  %agreed = phi i32 [ %n, %then ], [ %n, %test ]
  br label %end
end:
  %outer = phi i32 [ 1, %entry ], [ 2, %join ]
  ret void
}

; The lanes that are still in the loop agree on the counter, but they leave with different ones.
; CHECK: %i: uniform
; CHECK: %next: uniform
; CHECK: %after: divergent
define spir_kernel void @loop() {
entry:
  %id = call i32 @_Z12get_local_idj(i32 0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %id
  br i1 %more, label %loop, label %end
end:
  %after = add i32 %next, 1
  ret void
}

; CHECK: %argument: divergent
define void @helper(i32 %argument) {
  ret void
}

declare i32 @_Z12get_local_idj(i32)
declare i32 @_Z12get_group_idj(i32)
declare i32 @_Z19sub_group_broadcastij(i32, i32) convergent
