; RUN: passmill -passes=igc-agg-arg-analysis,igc-add-implicit-args,igc-agg-arg -S %s | FileCheck %s
; RUN: not passmill -passes=igc-agg-arg -S %s 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-agg-arg-analysis

; CHECK-LABEL: @packed(
; CHECK-NEXT: %s_alloca = alloca <{ i8, i32 }>, align 1
; CHECK: store i32 %const_reg_dword, ptr %{{.*}}, align 1
; CHECK-NEXT: call void (...) @use(ptr %s_alloca, ptr addrspace(1) %buffer)
define spir_kernel void @packed(ptr byval(<{ i8, i32 }>) align 1 %s, ptr addrspace(1) %buffer) {
  call void (...) @use(ptr %s, ptr addrspace(1) %buffer)
  ret void
}

; CHECK-LABEL: @value(
; CHECK: %[[AT:.*]] = getelementptr inbounds { i32, { float } }, ptr %s_alloca, i32 0, i32 0
; CHECK-NEXT: %n = load i32, ptr %[[AT]]
; CHECK: %[[INNER:.*]] = insertvalue { float } poison, float %{{.*}}, 0
; CHECK-NEXT: call void (...) @use(i32 %n, { float } %[[INNER]])
define spir_kernel void @value({ i32, { float } } %s) {
  %n = extractvalue { i32, { float } } %s, 0
  %inner = extractvalue { i32, { float } } %s, 1
  call void (...) @use(i32 %n, { float } %inner)
  ret void
}

declare void @use(...)
