; RUN: passmill -S -passes=dse %s | FileCheck %s

target triple = "spir64"

define void @overwritten(ptr addrspace(1) %p, ptr addrspace(3) %q) {
; CHECK-LABEL: define void @overwritten(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]], ptr addrspace(3) [[Q:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = load i32, ptr addrspace(3) [[Q]], align 4
; CHECK-NEXT:    store i32 [[X]], ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %h = getelementptr i16, ptr addrspace(1) %p, i64 1
  store i16 1, ptr addrspace(1) %h
  %x = load i32, ptr addrspace(3) %q
  store i32 %x, ptr addrspace(1) %p
  ret void
}

define void @never_read(i64 %i) {
; CHECK-LABEL: define void @never_read(
; CHECK-SAME:  i64 [[I:%.*]]) {
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %s = alloca [4 x i32]
  %p = getelementptr i32, ptr %s, i64 %i
  store i32 1, ptr %p
  ret void
}

define void @life_ends() {
; CHECK-LABEL: define void @life_ends(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[S:%.*]] = alloca i32, align 4
; CHECK-NEXT:    store i32 1, ptr [[S]], align 4
; CHECK-NEXT:    call void @use(ptr [[S]])
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(i64 4, ptr [[S]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %s = alloca i32
  store i32 1, ptr %s
  call void @use(ptr %s)
  store i32 2, ptr %s
  call void @llvm.lifetime.end.p0(i64 4, ptr %s)
  ret void
}

define void @may_be_read(ptr addrspace(3) %p, ptr addrspace(3) %q) {
; CHECK-LABEL: define void @may_be_read(
; CHECK-SAME:  ptr addrspace(3) [[P:%.*]], ptr addrspace(3) [[Q:%.*]]) {
; CHECK-NEXT:    store i32 1, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    call void @barrier()
; CHECK-NEXT:    store i32 2, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    [[X:%.*]] = load i32, ptr addrspace(3) [[Q]], align 4
; CHECK-NEXT:    store volatile i32 3, ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    store i32 [[X]], ptr addrspace(3) [[P]], align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  store i32 1, ptr addrspace(3) %p
  call void @barrier()
  store i32 2, ptr addrspace(3) %p
  %x = load i32, ptr addrspace(3) %q
  store volatile i32 3, ptr addrspace(3) %p
  store i32 %x, ptr addrspace(3) %p
  ret void
}

declare void @use(ptr)
declare void @barrier() convergent
declare void @llvm.lifetime.end.p0(i64, ptr)
; CHECK:       declare void @barrier() #0
; CHECK:       attributes #0 = { convergent }
