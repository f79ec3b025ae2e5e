; RUN: passmill -S %s -passes=igc-promote-resources-to-direct-addrspace,dce | FileCheck %s

; CHECK-LABEL: @known(
; CHECK: %[[AT:.*]] = getelementptr float, ptr addrspace(131075) null, i32 %i
; CHECK: load float, ptr addrspace(131075) %[[AT]]
define float @known(i32 %i) {
  %buffer = call ptr addrspace(2228224) @llvm.genx.GenISA.GetBufferPtr.p2228224(i32 3, i32 1)
  %at = getelementptr float, ptr addrspace(2228224) %buffer, i32 %i
  %x = load float, ptr addrspace(2228224) %at
  ret float %x
}

; CHECK-LABEL: @chosen(
; CHECK: load float, ptr addrspace(2228224) %buffer
define float @chosen(i32 %index) {
  %buffer = call ptr addrspace(2228224) @llvm.genx.GenISA.GetBufferPtr.p2228224(i32 %index, i32 1)
  %x = load float, ptr addrspace(2228224) %buffer
  ret float %x
}

declare ptr addrspace(2228224) @llvm.genx.GenISA.GetBufferPtr.p2228224(i32, i32)
