; RUN: not passmill -passes=igc-opencl-printf-resolution -S %s 2>&1 | FileCheck %s

@format = addrspace(2) constant [3 x i8] c"%d\00"

define void @f({ i32 } %s) {
; CHECK: unprintable.ll:[[@LINE+1]]:3: error: printf cannot print a value of type { i32 }
  %r = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, { i32 } %s)
  ret void
}

declare i32 @printf(ptr addrspace(2), ...)
