; RUN: passmill -S -passes=early-cse %s | FileCheck %s

target triple = "spir64"

define i32 @commuted(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @commuted(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = add i32 [[X]], [[Y]]
; CHECK-NEXT:    [[R:%.*]] = mul i32 [[A]], [[A]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

define float @other_space(ptr addrspace(1) %p, ptr addrspace(3) %q) {
; CHECK-LABEL: define float @other_space(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], ptr addrspace(3) [[Q:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = load float, ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    store float 0.000000e+00, ptr addrspace(3) [[Q]], align 4
; CHECK-NEXT:    [[B:%.*]] = load float, ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    [[R:%.*]] = fadd float [[A]], [[B]]
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %a = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(3) %q
  %b = load float, ptr addrspace(1) %p
  %r = fadd float %a, %b
  ret float %r
}

define i32 @forwarded(ptr %p, float %x) {
; CHECK-LABEL: define i32 @forwarded(
; CHECK-SAME:  ptr [[P:%.*]], float [[X:%.*]]) {
; CHECK-NEXT:    store float [[X]], ptr [[P]], align 4
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast float [[X]] to i32
; CHECK-NEXT:    ret i32 [[TMP1]]
; CHECK-NEXT:  }
  store float %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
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

define i32 @convergent(i1 %c) {
; CHECK-LABEL: define i32 @convergent(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[A:%.*]] = call i32 @ballot()
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[END:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    [[D:%.*]] = call i32 @ballot()
; CHECK-NEXT:    ret i32 [[D]]
; CHECK:       [[END]]:
; CHECK-NEXT:    [[R:%.*]] = mul i32 [[A]], [[A]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
entry:
  %a = call i32 @ballot()
  %b = call i32 @ballot()
  br i1 %c, label %then, label %end
then:
  %d = call i32 @ballot()
  ret i32 %d
end:
  %r = mul i32 %a, %b
  ret i32 %r
}

declare void @barrier() convergent
declare i32 @ballot() convergent nounwind willreturn readnone
; CHECK:       declare void @barrier() #0
; CHECK:       declare i32 @ballot() #1
; CHECK:       attributes #0 = { convergent }
; CHECK-NEXT:  attributes #1 = { convergent nounwind readnone willreturn }
