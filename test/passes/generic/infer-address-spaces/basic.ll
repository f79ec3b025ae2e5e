; RUN: passmill -S -passes=infer-address-spaces %s | FileCheck %s

target triple = "spir64"

@shared = addrspace(3) global i32 undef

define void @loop(ptr addrspace(1) %start, ptr addrspace(1) %stop) {
; CHECK-LABEL: define void @loop(
; CHECK-SAME:  ptr addrspace(1) [[START:%.*]], ptr addrspace(1) [[STOP:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br label %[[LOOP:.*]]
; CHECK:       [[LOOP]]:
; CHECK-NEXT:    [[P:%.*]] = phi ptr addrspace(1) [ [[START]], %[[ENTRY]] ], [ [[N:%.*]], %[[LOOP]] ]
; CHECK-NEXT:    store float 0.000000e+00, ptr addrspace(1) [[P]], align 4
; CHECK-NEXT:    [[N]] = getelementptr float, ptr addrspace(1) [[P]], i64 1
; CHECK-NEXT:    [[TMP0:%.*]] = addrspacecast ptr addrspace(1) [[N]] to ptr addrspace(4)
; CHECK-NEXT:    [[C:%.*]] = icmp eq ptr addrspace(1) [[N]], [[STOP]]
; CHECK-NEXT:    br i1 [[C]], label %[[END:.*]], label %[[LOOP]]
; CHECK:       [[END]]:
; CHECK-NEXT:    call void @use(ptr addrspace(4) [[TMP0]])
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
entry:
  %a = addrspacecast ptr addrspace(1) %start to ptr addrspace(4)
  %z = addrspacecast ptr addrspace(1) %stop to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %a, %entry ], [ %n, %loop ]
  store float 0.0, ptr addrspace(4) %p
  %n = getelementptr float, ptr addrspace(4) %p, i64 1
  %c = icmp eq ptr addrspace(4) %n, %z
  br i1 %c, label %end, label %loop
end:
  call void @use(ptr addrspace(4) %n)
  ret void
}

define void @constant_and_copy(ptr addrspace(4) %unknown) {
; CHECK-LABEL: define void @constant_and_copy(
; CHECK-SAME:  ptr addrspace(4) [[UNKNOWN:%.*]]) {
; CHECK-NEXT:    call void @llvm.memcpy.p3.p4.i64(ptr addrspace(3) @shared, ptr addrspace(4) [[UNKNOWN]], i64 4, i1 false)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)), ptr addrspace(4) %unknown, i64 4, i1 false)
  ret void
}

define i32 @there_and_back(ptr addrspace(3) %p) {
; CHECK-LABEL: define i32 @there_and_back(
; CHECK-SAME:  ptr addrspace(3) [[P:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = atomicrmw add ptr addrspace(3) [[P]], i32 1 monotonic, align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %g = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %l = addrspacecast ptr addrspace(4) %g to ptr addrspace(3)
  %h = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
  %r = atomicrmw add ptr addrspace(4) %h, i32 1 monotonic
  ret i32 %r
}

define i32 @two_spaces_or_volatile(i1 %c, ptr addrspace(1) %p, ptr addrspace(3) %q) {
; CHECK-LABEL: define i32 @two_spaces_or_volatile(
; CHECK-SAME:  i1 [[C:%.*]], ptr addrspace(1) [[P:%.*]], ptr addrspace(3) [[Q:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = addrspacecast ptr addrspace(1) [[P]] to ptr addrspace(4)
; CHECK-NEXT:    [[B:%.*]] = addrspacecast ptr addrspace(3) [[Q]] to ptr addrspace(4)
; CHECK-NEXT:    store volatile i32 0, ptr addrspace(4) [[A]], align 4
; CHECK-NEXT:    [[S:%.*]] = select i1 [[C]], ptr addrspace(4) [[A]], ptr addrspace(4) [[B]]
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr addrspace(4) [[S]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %b = addrspacecast ptr addrspace(3) %q to ptr addrspace(4)
  store volatile i32 0, ptr addrspace(4) %a
  %s = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %b
  %r = load i32, ptr addrspace(4) %s
  ret i32 %r
}

declare void @use(ptr addrspace(4))
declare void @llvm.memcpy.p4.p4.i64(ptr addrspace(4), ptr addrspace(4), i64, i1)
; CHECK:       declare void @llvm.memcpy.p3.p4.i64(ptr addrspace(3), ptr addrspace(4), i64, i1)
