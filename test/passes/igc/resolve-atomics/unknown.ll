; RUN: not passmill -passes=igc-resolve-atomics -S %s 2>&1 | FileCheck %s

define void @f(ptr addrspace(1) %p) {
; CHECK: unknown.ll:[[@LINE+1]]:3: error: __builtin_IB_atomic_xor_global_f32 is not one of IGC's atomic builtins
  %r = call float @__builtin_IB_atomic_xor_global_f32(ptr addrspace(1) %p, float 1.0)
  ret void
}

declare float @__builtin_IB_atomic_xor_global_f32(ptr addrspace(1), float)
