; RUN: passmill -passes=igc-lower-implicit-arg-intrinsic -S %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: passmill -passes=igc-lower-implicit-arg-intrinsic -platformpvc -S %s | FileCheck %s --check-prefixes=CHECK,NEW

; CHECK-LABEL: @stacked(
; OLD: call ptr addrspace(1) @llvm.genx.GenISA.GetLocalIdBufferPtr.p1()
; NEW: load <1 x i64>, ptr addrspace(5) inttoptr (i64 72 to ptr addrspace(5))
; CHECK: %[[ID:.*]] = load i16, ptr addrspace(1)
; CHECK: ret i16 %[[ID]]
define i16 @stacked() "visaStackCall" {
  %unused = call i32 @llvm.genx.GenISA.getWorkDim.i32()
  %y = call i16 @llvm.genx.GenISA.getLocalID.Y.i16()
  %groups = call <3 x i32> @below()
  ret i16 %y
}

; CHECK-LABEL: define <3 x i32> @below(
; OLD: add i64 %{{.*}}, 80
; NEW: load <3 x i32>, ptr addrspace(5) inttoptr (i64 80 to ptr addrspace(5)), align 4
define <3 x i32> @below() {
  %groups = call <3 x i32> @llvm.genx.GenISA.getNumWorkGroups.v3i32()
  ret <3 x i32> %groups
}

; A subroutine shares its kernel's registers, so the intrinsic stays.
; CHECK-LABEL: @subroutine(
; CHECK-NEXT: call i32 @llvm.genx.GenISA.getWorkDim.i32()
define i32 @subroutine() {
  %dimensions = call i32 @llvm.genx.GenISA.getWorkDim.i32()
  ret i32 %dimensions
}

; CHECK-LABEL: @k(
; CHECK-NEXT: store i32 %workDim
define spir_kernel void @k(ptr addrspace(1) %out, i32 %workDim) {
  %dimensions = call i32 @llvm.genx.GenISA.getWorkDim.i32()
  store i32 %dimensions, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.genx.GenISA.getWorkDim.i32()
declare i16 @llvm.genx.GenISA.getLocalID.Y.i16()
declare <3 x i32> @llvm.genx.GenISA.getNumWorkGroups.v3i32()

!IGCMetadata = !{!0}
!0 = !{!"ModuleMD", !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !1}}}
!1 = !{!"implicitArgInfoList", !{!"implicitArgInfoListVec[0]", !{!"argId", i32 3}}}
