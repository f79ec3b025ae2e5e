; RUN: not passmill -S -passes=clspv-prepare %s 2>&1 | FileCheck %s

define void @again() {
; CHECK: recursion.ll:[[@LINE+1]]:3: error: recursion is not supported: this call leads back to 'again'
  call void @again()
  ret void
}
define spir_kernel void @k() {
  call void @again()
  ret void
}
