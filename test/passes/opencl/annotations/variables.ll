; An annotation becomes a UserSemantic decoration.
; RUN: passmill -S -passes=opencl-annotations %s | FileCheck %s

target triple = "spirv64-unknown-unknown"

@text = private addrspace(1) constant [4 x i8] c"hot\00", section "llvm.metadata"

define void @annotated() {
; CHECK-LABEL: define void @annotated(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[X:%.*]] = alloca i32, align 4, !spirv.Decorations !0
; CHECK-NEXT:    [[LEFT_ALONE:%.*]] = alloca i32, align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
  %x = alloca i32
  %left_alone = alloca i32
  call void @llvm.var.annotation.p0.p1(ptr %x, ptr addrspace(1) @text, ptr addrspace(1) null, i32 1, ptr addrspace(1) null)
  ret void
}
; CHECK:       !0 = !{!1}
; CHECK-NEXT:  !1 = !{i32 5635, !"hot"}
