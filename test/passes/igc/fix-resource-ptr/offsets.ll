; RUN: passmill -S %s -passes=igc-fix-resource-ptr,dce | FileCheck %s

; CHECK-LABEL: @known(
; CHECK: load i32, ptr addrspace(131085) inttoptr (i32 16 to ptr addrspace(131085))
define i32 @known() {
  %buffer = call ptr addrspace(131072) @llvm.genx.GenISA.GetBufferPtr.p131072(i32 13, i32 1)
  %at = getelementptr i32, ptr addrspace(131072) %buffer, i32 4
  %x = load i32, ptr addrspace(131072) %at
  ret i32 %x
}

; CHECK-LABEL: @chosen(
; CHECK: %[[BYTES:.*]] = mul i32 %i, 4
; CHECK: @llvm.genx.GenISA.ldraw.indexed.{{.*}} %buffer, i32 %[[BYTES]], i32 4, i1 false)
; CHECK-NEXT: store i32 %{{.*}}, ptr addrspace(1) %out
define void @chosen(i32 %index, i32 %i, ptr addrspace(1) %out) {
  %buffer = call ptr addrspace(2228224) @llvm.genx.GenISA.GetBufferPtr.p2228224(i32 %index, i32 1)
  %at = getelementptr i32, ptr addrspace(2228224) %buffer, i32 %i
  %x = load i32, ptr addrspace(2228224) %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(131072) @llvm.genx.GenISA.GetBufferPtr.p131072(i32, i32)
declare ptr addrspace(2228224) @llvm.genx.GenISA.GetBufferPtr.p2228224(i32, i32)
