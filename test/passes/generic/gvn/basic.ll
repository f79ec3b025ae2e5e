; RUN: passmill -S -passes=gvn %s | FileCheck %s

target triple = "spir64"

define float @other_space(ptr addrspace(1) %p, ptr addrspace(3) %q) {
; CHECK-LABEL: define float @other_space(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], ptr addrspace(3) [[Q:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = load float, ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    store float 0.000000e+00, ptr addrspace(3) [[Q]], align 4
; CHECK-NEXT:    [[R:%.*]] = fadd float [[A]], [[A]]
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %a = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(3) %q
  %b = load float, ptr addrspace(1) %p
  %r = fadd float %a, %b
  ret float %r
}

define i32 @barrier_between(ptr addrspace(3) noalias %p) {
; CHECK-LABEL: define i32 @barrier_between(
; CHECK-SAME:  ptr addrspace(3) noalias [[P:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = load i32, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    call void @barrier()
; CHECK-NEXT:    [[B:%.*]] = load i32, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    [[C:%.*]] = load volatile i32, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    [[S:%.*]] = add i32 [[A]], [[B]]
; CHECK-NEXT:    [[R:%.*]] = add i32 [[S]], [[C]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = load i32, ptr addrspace(3) %p
  call void @barrier()
  %b = load i32, ptr addrspace(3) %p
  %c = load volatile i32, ptr addrspace(3) %p
  %s = add i32 %a, %b
  %r = add i32 %s, %c
  ret i32 %r
}

define i32 @written_in_loop(ptr %p, i1 %c) {
; CHECK-LABEL: define i32 @written_in_loop(
; CHECK-SAME:  ptr [[P:%.*]], i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[B:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    [[N:%.*]] = add i32 [[B]], [[A]]
; CHECK-NEXT:    store i32 [[N]], ptr [[P]], align 4
; CHECK-NEXT:    br i1 [[C]], label %[[LOOP]], label %[[END:.*]]
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 [[N]]
; CHECK-NEXT:  }
entry:
  %a = load i32, ptr %p
  br label %loop
loop:
  %b = load i32, ptr %p
  %n = add i32 %b, %a
  store i32 %n, ptr %p
  br i1 %c, label %loop, label %end
end:
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @conditions(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @conditions(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = icmp slt i32 [[X]], 4
; CHECK-NEXT:    [[B:%.*]] = icmp eq i32 [[Y]], 7
; CHECK-NEXT:    [[C:%.*]] = and i1 [[A]], [[B]]
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    ret i32 7
; CHECK:       [[END]]:
; CHECK-NEXT:    ret i32 [[Y]]
; CHECK-NEXT:  }
entry:
  %a = icmp slt i32 %x, 4
  %b = icmp eq i32 %y, 7
  %c = and i1 %a, %b
  br i1 %c, label %then, label %end
then:
  %d = icmp sgt i32 %x, 9
  %r = select i1 %d, i32 %x, i32 %y
  ret i32 %r
end:
  ret i32 %y
}

define i32 @both_arms(i1 %c, i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @both_arms(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[B:%.*]] = mul i32 [[X]], [[Y]]
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    [[Q:%.*]] = udiv i32 [[B]], [[Y]]
; CHECK-NEXT:    ret i32 [[Q]]
; CHECK:       [[ELSE]]:
; CHECK-NEXT:    [[R:%.*]] = udiv i32 [[B]], [[Y]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
entry:
  br i1 %c, label %then, label %else
then:
  %a = mul i32 %x, %y
  %q = udiv i32 %a, %y
  ret i32 %q
else:
  %b = mul i32 %x, %y
  %r = udiv i32 %b, %y
  ret i32 %r
}

define void @put_back(ptr %p) {
; CHECK-LABEL: define void @put_back(
; CHECK-SAME:  ptr [[P:%.*]]) {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %a = load i32, ptr %p
  store i32 %a, ptr %p
  ret void
}

declare void @barrier() convergent
; CHECK:       declare void @barrier() #0
; CHECK:       attributes #0 = { convergent }
