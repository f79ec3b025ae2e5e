; RUN: passmill -S %s -passes=prepare-inline-sampler-for-bindless -bindless-images | FileCheck %s
; RUN: passmill -S %s -passes=prepare-inline-sampler-for-bindless | FileCheck %s --check-prefix=BOUND

; CHECK: %[[MADE:.*]] = call ptr addrspace(2) @__bindless_sampler_initializer(i32 23)
; CHECK-NEXT: %[[HANDLE:.*]] = ptrtoint ptr addrspace(2) %[[MADE]] to i64
; CHECK-NEXT: %[[TAGGED:.*]] = or i64 %[[HANDLE]], 1
; CHECK-NEXT: sample_l(i64 %image, i64 %[[TAGGED]],
; CHECK-NEXT: sample_l(i64 %image, i64 %given,
; CHECK-DAG: !{!"m_Value", i32 23}
; CHECK-DAG: !{!"argId", i32 32}
; BOUND-NOT: initializer
define spir_kernel void @k(i64 %image, i64 %given) {
  call <4 x float> @__builtin_IB_OCL_1d_sample_l(i64 %image, i64 23, float 0.0, float 0.0)
  call <4 x float> @__builtin_IB_OCL_1d_sample_l(i64 %image, i64 %given, float 0.0, float 0.0)
  ret void
}

declare <4 x float> @__builtin_IB_OCL_1d_sample_l(i64, i64, float, float)
