; Instructions become the builtins of OpenCL C 2.0, with their scopes and orders.
; RUN: passmill -S -spirv-target-env=CL2.0 -passes=opencl-from-spirv %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

define i32 @unsigned_minimum(i32 %a, i32 %b) {
; CHECK-LABEL: define i32 @unsigned_minimum(
; CHECK-SAME:  i32 [[A:%.*]], i32 [[B:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call spir_func i32 @_Z3minjj(i32 [[A]], i32 [[B]])
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call spir_func i32 @_Z17__spirv_ocl_u_minii(i32 %a, i32 %b)
  ret i32 %r
}

define void @barrier() {
; CHECK-LABEL: define void @barrier(
; CHECK-SAME:  ) {
; CHECK-NEXT:    call spir_func void @_Z18work_group_barrierj12memory_scope(i32 1, i32 1)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  ret void
}

define i32 @atomic(ptr addrspace(1) %p) {
; CHECK-LABEL: define i32 @atomic(
; CHECK-SAME:  ptr addrspace(1) [[P:%.*]]) {
; CHECK-NEXT:    [[P_AS:%.*]] = addrspacecast ptr addrspace(1) [[P]] to ptr addrspace(4)
; CHECK-NEXT:    [[R:%.*]] = call spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4) [[P_AS]], i32 5, i32 0, i32 1)
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1) %p, i32 2, i32 0, i32 5)
  ret i32 %r
}

define i32 @left_alone(i32 %a) {
; CHECK-LABEL: define i32 @left_alone(
; CHECK-SAME:  i32 [[A:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call spir_func i32 @_Z4minei(i32 [[A]])
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = call spir_func i32 @_Z4minei(i32 %a)
  ret i32 %r
}

declare spir_func i32 @_Z17__spirv_ocl_u_minii(i32, i32)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
declare spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1), i32, i32, i32)
declare spir_func i32 @_Z4minei(i32)
; CHECK:       declare spir_func i32 @_Z3minjj(i32, i32)
; CHECK:       declare spir_func void @_Z18work_group_barrierj12memory_scope(i32, i32)
; CHECK:       declare spir_func i32 @_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(ptr addrspace(4), i32, i32, i32)
