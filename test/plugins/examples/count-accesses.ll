; DEFINE: %{count} = passmill --load-pass-plugin %S/../../../plugins/examples/count-accesses.ts -count-accesses -S
; RUN: %{count} %s -o %t.ll
; RUN: FileCheck %s --input-file %t.ll --implicit-check-not=atomicrmw
; RUN: not %{count} %t.ll 2>&1 | FileCheck %s --check-prefix=TWICE

; CHECK: @memory_access_counts = addrspace(1) global [3 x i64] zeroinitializer, align 8
; TWICE: error: @memory_access_counts exists: the module is already instrumented

define spir_kernel void @sum(ptr addrspace(1) %in, ptr addrspace(3) %out, i1 %shared) {
; CHECK-LABEL: @sum(
; CHECK:         atomicrmw add {{.*}}@memory_access_counts{{(, i32 0, i32 0\))?}}, i64 2 monotonic
; CHECK:       join:
; CHECK-NEXT:    phi
; CHECK:         atomicrmw add {{.*}}, i64 1 monotonic
; CHECK:         atomicrmw add {{.*}}, i64 1 monotonic
; CHECK-NEXT:    store
; CHECK-NEXT:    atomicrmw max
entry:
  %a = load i32, ptr addrspace(1) %in
  %b = load i32, ptr addrspace(3) %out
  br i1 %shared, label %other, label %join

other:
  br label %join

join:
  %value = phi i32 [ %a, %entry ], [ %b, %other ]
  store i32 %value, ptr addrspace(3) %out
  %old = atomicrmw max ptr addrspace(1) %in, i32 %value monotonic
  ret void
}

define i32 @only_private() {
; CHECK-LABEL: @only_private(
; CHECK-NEXT:    alloca
  %slot = alloca i32
  store i32 1, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}
