; Each command names its output after its input.
; RUN: passmill -S %s -o %t.ll
; RUN: passmill llvm-as %t.ll
; RUN: rm %t.ll
; RUN: passmill llvm-dis %t.bc
; RUN: FileCheck %s < %t.ll
; RUN: passmill llvm-as < %s | passmill llvm-dis | FileCheck %s

; Plain passmill writes bitcode unless it is told otherwise, and tells its input by the magic number.
; RUN: passmill %s -o %t.data
; RUN: FileCheck %s --check-prefix=BINARY < %t.data
; RUN: passmill -S %t.data | FileCheck %s

; RUN: echo 'define void @f() { ret i32 0 }' | not passmill llvm-as -o %t.bad 2>&1 | FileCheck %s --check-prefix=BAD

; CHECK: define i32 @twice(i32 %x) {
; CHECK-NEXT: %y = shl nsw i32 %x, 1
; BINARY: BC
; BINARY-NOT: define
; BAD: <stdin>:1:20: error:
define i32 @twice(i32 %x) {
  %y = shl nsw i32 %x, 1
  ret i32 %y
}
