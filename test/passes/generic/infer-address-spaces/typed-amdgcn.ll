; RUN: passmill -S -passes=infer-address-spaces %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

define float @cast(i32 addrspace(3)* %p) {
; CHECK-LABEL: define float @cast(
; CHECK-SAME:  i32 addrspace(3)* [[P:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = bitcast i32 addrspace(3)* [[P]] to i8 addrspace(3)*
; CHECK-NEXT:    [[E:%.*]] = getelementptr i8, i8 addrspace(3)* [[TMP1]], i64 4
; CHECK-NEXT:    [[F:%.*]] = bitcast i8 addrspace(3)* [[E]] to float addrspace(3)*
; CHECK-NEXT:    [[R:%.*]] = load float, float addrspace(3)* [[F]], align 4
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %g = addrspacecast i32 addrspace(3)* %p to i8*
  %e = getelementptr i8, i8* %g, i64 4
  %f = bitcast i8* %e to float*
  %r = load float, float* %f
  ret float %r
}
