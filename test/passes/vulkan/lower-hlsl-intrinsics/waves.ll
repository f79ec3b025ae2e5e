; RUN: passmill -S -passes=vulkan-lower-hlsl-intrinsics %s | FileCheck %s
; CHECK:       @__spirv_BuiltInGlobalInvocationId = external addrspace(7) constant <3 x i32>

define i32 @count(i1 %c) convergent {
; CHECK-LABEL: define i32 @count(
; CHECK-SAME:  i1 [[C:%.*]]) #0 {
; CHECK-NEXT:    [[TOKEN:%.*]] = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT:    [[TMP1:%.*]] = call <4 x i32> @__spirv_GroupNonUniformBallot.v4i32.i32.i1(i32 3, i1 [[C]]) #0 [ "convergencectrl"(token [[TOKEN]]) ]
; CHECK-NEXT:    [[N:%.*]] = call i32 @__spirv_GroupNonUniformBallotBitCount.i32.i32.i32.v4i32(i32 3, i32 0, <4 x i32> [[TMP1]]) #0 [ "convergencectrl"(token [[TOKEN]]) ]
; CHECK-NEXT:    ret i32 [[N]]
; CHECK-NEXT:  }
  %token = call token @llvm.experimental.convergence.entry()
  %n = call i32 @llvm.spv.wave.active.countbits(i1 %c) [ "convergencectrl"(token %token) ]
  ret i32 %n
}

define i64 @id() {
; CHECK-LABEL: define i64 @id(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TMP1:%.*]] = load <3 x i32>, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId, align 16
; CHECK-NEXT:    [[TMP2:%.*]] = extractelement <3 x i32> [[TMP1]], i32 1
; CHECK-NEXT:    [[Y:%.*]] = zext i32 [[TMP2]] to i64
; CHECK-NEXT:    ret i64 [[Y]]
; CHECK-NEXT:  }
  %y = call i64 @llvm.spv.thread.id.i64(i32 1)
  ret i64 %y
}

declare token @llvm.experimental.convergence.entry() convergent
declare i32 @llvm.spv.wave.active.countbits(i1) convergent
declare i64 @llvm.spv.thread.id.i64(i32)
; CHECK:       declare token @llvm.experimental.convergence.entry() #0
; CHECK:       declare <4 x i32> @__spirv_GroupNonUniformBallot.v4i32.i32.i1(i32, i1)
; CHECK:       declare i32 @__spirv_GroupNonUniformBallotBitCount.i32.i32.i32.v4i32(i32, i32, <4 x i32>)
; CHECK:       attributes #0 = { convergent }
