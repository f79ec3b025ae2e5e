; RUN: passmill -passes=igc-process-func-attributes -S %s | FileCheck %s
; RUN: passmill -passes=igc-process-func-attributes -regkey FunctionControl=3 -S %s | FileCheck %s --check-prefix=STACK

; CHECK: define spir_kernel void @k(ptr %slot) {
; CHECK-NEXT: call void @plain(){{$}}
define spir_kernel void @k(ptr %slot) {
  call void @plain() noinline
  store ptr @pointed_to, ptr %slot
  ret void
}

; CHECK: define internal void @plain() {
; STACK: define internal void @plain() #[[STACK:[0-9]+]]
define void @plain() {
  ret void
}

; CHECK: define internal void @generic(ptr addrspace(4) %p) #[[INLINE:[0-9]+]]
; STACK: @generic(ptr addrspace(4) %p) #[[STACK]]
define void @generic(ptr addrspace(4) %p) {
  ret void
}

; CHECK: @image({{.*}}) #[[INLINE]]
; STACK: @image({{.*}}) #[[INLINE:[0-9]+]]
define void @image({ target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) } %wrapped) noinline optnone {
  ret void
}

; CHECK: define dso_local void @pointed_to() #[[INDIRECT:[0-9]+]]
define internal void @pointed_to() {
  ret void
}

; CHECK: define internal void @recursive() #[[RECURSIVE:[0-9]+]]
define void @recursive() {
  call void @recursive()
  ret void
}

; CHECK: declare spir_func void @imported() #[[INDIRECT]]
; CHECK: declare spir_func void @__builtin_IB_own(){{$}}
declare spir_func void @imported()
declare spir_func void @__builtin_IB_own()

; CHECK-DAG: #[[INLINE]] = { alwaysinline }
; CHECK-DAG: #[[INDIRECT]] = { "referenced-indirectly" "visaStackCall" }
; CHECK-DAG: #[[RECURSIVE]] = { "hasRecursion" "visaStackCall" }
; STACK-DAG: #[[STACK]] = { noinline "visaStackCall" }
; STACK-DAG: #[[INLINE]] = { alwaysinline }
