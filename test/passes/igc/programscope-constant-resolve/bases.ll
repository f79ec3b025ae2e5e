; RUN: passmill -passes=igc-programscope-constant-analysis,igc-add-implicit-args,igc-programscope-constant-resolve -S %s \
; RUN:   | FileCheck %s

@first = addrspace(2) constant i32 1
@private = constant [2 x i32] [i32 2, i32 3]
@imported = external addrspace(2) constant i32

; CHECK-LABEL: @k(
; CHECK-NEXT: %offprivate = getelementptr i8, ptr addrspace(2) %constBase, i64 4
; CHECK-NEXT: %offfirst = getelementptr i8, ptr addrspace(2) %constBase, i64 0
; CHECK-NEXT: load i32, ptr addrspace(2) %offfirst
; CHECK-NEXT: %element = getelementptr i32, ptr addrspace(2) %offprivate, i32 %a
; CHECK-NEXT: %[[BACK:.*]] = addrspacecast ptr addrspace(2) %element to ptr
; CHECK-NEXT: %b = load i32, ptr addrspace(2) %element
; CHECK-NEXT: call void @use(ptr %[[BACK]], ptr addrspace(2) @imported)
define spir_kernel void @k() {
  %a = load i32, ptr addrspace(2) @first
  %element = getelementptr i32, ptr @private, i32 %a
  %b = load i32, ptr %element
  call void @use(ptr %element, ptr addrspace(2) @imported)
  ret void
}

; CHECK-LABEL: @stacked()
; CHECK-NEXT: load i32, ptr addrspace(2) @first
define i32 @stacked() "visaStackCall" {
  %a = load i32, ptr addrspace(2) @first
  ret i32 %a
}

declare void @use(ptr, ptr addrspace(2))
