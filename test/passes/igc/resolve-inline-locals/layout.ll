; RUN: passmill -passes=igc-resolve-inline-locals -S %s | FileCheck %s --implicit-check-not=@written

; CHECK: @flag = addrspace(3) global i8 undef, section "localSLM"
; CHECK: @GenSLM.LocalMemPoolOnGetMemPoolPtr = addrspace(3) global [1796 x i8] zeroinitializer, section "localSLM", align 4
@flag = internal addrspace(3) global i8 undef
@tile = internal addrspace(3) global [4 x i32] undef, align 16
@written = internal addrspace(3) global [2 x i32] undef

; CHECK-LABEL: @k(
; CHECK-NEXT: %movedLocal = getelementptr i8, ptr addrspace(3) %second, i32 32
; CHECK-NEXT: %f = load i8
; CHECK-NEXT: store i8 %f, ptr addrspace(3) @k-ExtSLM
; CHECK-NEXT: store i8 %f, ptr addrspace(3) %movedLocal
; CHECK-NEXT: call i32 @address()
define spir_kernel void @k(ptr addrspace(3) %unused, ptr addrspace(3) %first, ptr addrspace(3) %second) {
  %f = load i8, ptr addrspace(3) @flag
  store i8 %f, ptr addrspace(3) %first
  store i8 %f, ptr addrspace(3) %second
  store i32 1, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @written, i32 1)
  %a = call i32 @address()
  ret void
}

define i32 @address() {
  ret i32 ptrtoint (ptr addrspace(3) @tile to i32)
}

define spir_kernel void @reduces() {
  %pool = call ptr addrspace(3) @__builtin_IB_AllocLocalMemPool(i1 true, i32 1, i32 4)
  %v = load i32, ptr addrspace(3) %pool
  ret void
}

declare ptr addrspace(3) @__builtin_IB_AllocLocalMemPool(i1, i32, i32)

; The program sees the address of @tile, so that is marked as not null.
; CHECK: !{!"m_Offset", i32 0}
; CHECK-NEXT: !{!"m_Var", ptr addrspace(3) @flag}
; CHECK: !{!"m_Offset", i32 268435472}
; CHECK-NEXT: !{!"m_Var", ptr addrspace(3) @tile}
; CHECK: !{!"m_Offset", i32 32}
; CHECK-NEXT: !{!"m_Var", ptr addrspace(3) @k-ExtSLM}
; CHECK: !{!"localSize", i32 32}
; CHECK: !{!"localSize", i32 1824}
