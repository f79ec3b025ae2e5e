; RUN: passmill -S -passes=clspv-prepare %s | FileCheck %s
target triple = "spir-unknown-unknown"

; CHECK-NOT: @unused
; CHECK: define internal float @at({{.*}}) #[[INLINE:[0-9]+]]
; CHECK: define internal i32 @row() #[[INLINE]]
; CHECK: define internal i32 @below() #[[INLINE]]
; CHECK: define internal float @twice(float %x) #[[PLAIN:[0-9]+]]
; CHECK: define spir_kernel void @k(ptr addrspace(1) %p)
; CHECK-NEXT: %x = call float @at(ptr addrspace(1) %p)
; CHECK-NOT: __clang_ocl_kern_imp_k
; CHECK: #[[INLINE]] = { alwaysinline }
; CHECK: #[[PLAIN]] = { noinline }
define void @unused() {
  ret void
}
define float @at(ptr addrspace(1) %p) noinline {
  %x = load float, ptr addrspace(1) %p
  ret float %x
}
define i32 @row() {
  %y = call i32 @_Z13get_global_idj(i32 1)
  ret i32 %y
}
define i32 @below() {
  %y = call i32 @row()
  ret i32 %y
}
define float @twice(float %x) noinline {
  %y = fadd float %x, %x
  ret float %y
}
define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @__clang_ocl_kern_imp_k(ptr addrspace(1) %p)
  ret void
}
define void @__clang_ocl_kern_imp_k(ptr addrspace(1) %q) {
  %x = call float @at(ptr addrspace(1) %q)
  call float @twice(float %x)
  call i32 @below()
  ret void
}
declare i32 @_Z13get_global_idj(i32)
