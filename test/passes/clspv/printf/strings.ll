; RUN: passmill -S -passes=clspv-printf -enable-printf %s | FileCheck %s
target triple = "spir-unknown-unknown"

@format = addrspace(2) constant [9 x i8] c"%% %p %s\00"
@yes = addrspace(2) constant [4 x i8] c"yes\00"
@no = addrspace(2) constant [3 x i8] c"no\00"

; Only the argument of %s is a string, and a choice of strings becomes a choice of their numbers.
; CHECK: %[[WHICH:.*]] = phi i32 [ 1, %entry ], [ 2, %other ]
; CHECK: store i32 ptrtoint (ptr addrspace(2) @yes to i32)
; CHECK: store i32 %[[WHICH]]
; CHECK: !{!"PrintfInfo", i32 1, !"yes"}
; CHECK: !{!"PrintfInfo", i32 2, !"no"}
define void @k(i1 %c) {
entry:
  br i1 %c, label %print, label %other
other:
  br label %print
print:
  %text = phi ptr addrspace(2) [ @yes, %entry ], [ @no, %other ]
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, ptr addrspace(2) @yes, ptr addrspace(2) %text)
  ret void
}
declare i32 @printf(ptr addrspace(2), ...)
