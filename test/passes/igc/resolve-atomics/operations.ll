; RUN: passmill -passes=igc-resolve-atomics -S %s | FileCheck %s

; CHECK: @spinlock = addrspace(3) global i32 0

; CHECK-LABEL: @operations(
; CHECK-NEXT: intatomicrawA64.i64.p1.p1(ptr addrspace(1) %g, ptr addrspace(1) %g, i64 1, i32 39)
; CHECK-NEXT: floatatomicrawA64.f64.p1.p1(ptr addrspace(1) %g, ptr addrspace(1) %g, double 1.000000e+00, i32 21)
; CHECK-NEXT: %l = inttoptr
; CHECK-NEXT: intatomicraw.i32.p3.i32(ptr addrspace(3) %l, i32 %offset, i32 0, i32 3)
; CHECK-NEXT: fcmpxchgatomicraw.f16.p3.i32(ptr addrspace(3) %l, i32 %offset, half %h, half 0xH0000)
; CHECK-NEXT: call i32 @_Z10atomic_incPU3AS3Vi(
define void @operations(ptr addrspace(1) %g, i32 %offset, half %h) {
  %a = call i64 @__builtin_IB_atomic_min_global_u64(ptr addrspace(1) %g, i64 1)
  %b = call double @__builtin_IB_atomic_add_global_f64(ptr addrspace(1) %g, double 1.0)
  %l = inttoptr i32 %offset to ptr addrspace(3)
  %c = call i32 @__builtin_IB_atomic_dec_local_i32(ptr addrspace(3) %l)
  %d = call half @__builtin_IB_atomic_cmpxchg_local_f16(ptr addrspace(3) %l, half %h, half 0.0)
  %e = call i32 @_Z10atomic_incPU3AS3Vi(ptr addrspace(3) %l)
  ret void
}

define void @locks() {
  %lock = call ptr addrspace(3) @__builtin_IB_get_local_lock()
  store i32 1, ptr addrspace(3) %lock
  ret void
}

; CHECK-LABEL: @calls_locks(
; CHECK-NEXT: %x = alloca i32
; CHECK: init_spinlock_var.start:
; CHECK-NEXT: store i32 0, ptr addrspace(3) @spinlock
; CHECK: threadgroupbarrier()
; CHECK-NEXT: call void @locks()
define spir_kernel void @calls_locks() {
  %x = alloca i32
  call void @locks()
  ret void
}

; CHECK-LABEL: @lock_free(
; CHECK-NEXT: ret void
define spir_kernel void @lock_free() {
  ret void
}

declare i64 @__builtin_IB_atomic_min_global_u64(ptr addrspace(1), i64)
declare double @__builtin_IB_atomic_add_global_f64(ptr addrspace(1), double)
declare i32 @__builtin_IB_atomic_dec_local_i32(ptr addrspace(3))
declare half @__builtin_IB_atomic_cmpxchg_local_f16(ptr addrspace(3), half, half)
declare i32 @_Z10atomic_incPU3AS3Vi(ptr addrspace(3))
declare ptr addrspace(3) @__builtin_IB_get_local_lock()
