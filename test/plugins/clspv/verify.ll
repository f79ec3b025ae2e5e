; RUN: clspv -x ir -verify %s
; RUN: not clspv -x ir -verify %s -pod-pushconstant -max-pushconstant-size=1 2>&1 | FileCheck %s

; CHECK: line [[@LINE+1]]: error seen but not expected: max push constant size exceeded
define spir_kernel void @k(i32 %n) {
  ; expected-error@+1 {{'missing' is called but not defined}}
  call void @missing(i32 %n)
  ret void
}
declare void @missing(i32)
