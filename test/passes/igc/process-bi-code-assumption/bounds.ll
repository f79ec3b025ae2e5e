; RUN: passmill -passes=igc-process-bi-code-assumption -S %s | FileCheck %s

; CHECK: %small = call i64
; CHECK-NEXT: %1 = trunc i64 %small to i32
; CHECK-NEXT: %2 = zext i32 %1 to i64
; CHECK-NEXT: %large = call i64
; CHECK-NEXT: insertelement <2 x i64> poison, i64 %2, i32 0
; CHECK: add i64 %2, %large
define i64 @f() {
  %small = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)
  %large = call i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 1)
  %one = insertelement <2 x i64> poison, i64 %small, i32 0
  %both = insertelement <2 x i64> %one, i64 %large, i32 1
  %x = extractelement <2 x i64> %both, i32 0
  %fits = icmp ult i64 %x, 1000
  call void @llvm.assume(i1 %fits)
  %is_large = icmp ugt i64 %large, 1000
  call void @llvm.assume(i1 %is_large)
  %sum = add i64 %small, %large
  ret i64 %sum
}

declare i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32)
declare void @llvm.assume(i1)
