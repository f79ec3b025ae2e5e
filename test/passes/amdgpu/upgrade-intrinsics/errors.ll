; RUN: not passmill -passes=amdgpu-upgrade-intrinsics -S %s 2>&1 | FileCheck %s

; CHECK: error: "ShaderType" takes 0 to 3, not "7"
define void @f(i32 %mask, <4 x i32> %address) "ShaderType"="7" {
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.SI.load.const: LLVM no longer has it
  call float @llvm.SI.load.const(<16 x i8> undef, i32 0)
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.AMDGPU.kill: LLVM no longer has it
  call void @llvm.AMDGPU.kill(float 1.0)
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.amdgcn.image.atomic.add.i32: LLVM no longer has it
  call i32 @llvm.amdgcn.image.atomic.add.i32(i32 1, i32 0, <8 x i32> undef, i1 0, i1 0, i1 0)
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.SI.packf16: it takes 2 arguments, not 1
  call i32 @llvm.SI.packf16(float 1.0)
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.SI.image.load.i32: its dmask is not a constant
  call <4 x float> @llvm.SI.image.load.i32(i32 0, <8 x i32> undef, i32 %mask, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: errors.ll:[[@LINE+1]]:3: error: cannot upgrade @llvm.SI.getresinfo.i32: 128-bit image descriptors
  call <4 x float> @llvm.SI.getresinfo.i32(i32 0, <8 x i32> undef, i32 15, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0)
; CHECK: errors.ll:[[@LINE+1]]:3: warning: the upgrade of @llvm.SI.gather4.v4i32 cannot see whether its address has a cube face
  call <4 x float> @llvm.SI.gather4.v4i32(<4 x i32> %address, <32 x i8> undef, <16 x i8> undef, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

declare float @llvm.SI.load.const(<16 x i8>, i32)
declare void @llvm.AMDGPU.kill(float)
declare i32 @llvm.amdgcn.image.atomic.add.i32(i32, i32, <8 x i32>, i1, i1, i1)
declare i32 @llvm.SI.packf16(float)
declare <4 x float> @llvm.SI.image.load.i32(i32, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.getresinfo.i32(i32, <8 x i32>, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.SI.gather4.v4i32(<4 x i32>, <32 x i8>, <16 x i8>, i32, i32, i32, i32, i32, i32, i32, i32)
