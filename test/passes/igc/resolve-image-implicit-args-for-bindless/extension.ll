; The extension alone makes images bindless. The record is addressed in bytes.
; RUN: passmill -S %s -passes=resolve-image-implicit-args-for-bindless | FileCheck %s

; CHECK: %imageImplicitArgs = inttoptr i64 %{{.*}} to i8 addrspace(393468)*
; CHECK-NEXT: @llvm.genx.GenISA.ldraw.indexed.i32.p393468i8(
define spir_kernel void @k(i64 %image, i32* %out) {
  %width = call i32 @__builtin_IB_get_image_width(i64 %image)
  store i32 %width, i32* %out
  ret void
}

declare i32 @__builtin_IB_get_image_width(i64)

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !1}
!1 = !{!"extensions", !2}
!2 = !{!"spvINTELBindlessImages", i1 true}
