; RUN: passmill -passes=amdgpu-upgrade-intrinsics -S %s | FileCheck %s --implicit-check-not=llvm.SI --implicit-check-not=ShaderType

; CHECK-LABEL: define amdgpu_vs void @vertex(
; CHECK-NEXT: call void @llvm.amdgcn.exp.f32(i32 12, i32 7, float %x, float %y, float %z, float %w, i1 true, i1 false)
define void @vertex(float %x, float %y, float %z, float %w) "ShaderType"="1" {
  call void @llvm.SI.export(i32 7, i32 0, i32 1, i32 12, i32 0, float %x, float %y, float %z, float %w)
  ret void
}

; CHECK-LABEL: define amdgpu_ps void @pixel(
; CHECK-NEXT: call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %r, float %g)
; CHECK: [[LOW:%.*]] = bitcast float %low to <2 x half>
; CHECK-NEXT: [[HIGH:%.*]] = bitcast float %high to <2 x half>
; CHECK-NEXT: call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> [[LOW]], <2 x half> [[HIGH]], i1 false, i1 true)
define void @pixel(float %r, float %g, float %high) "ShaderType"="0" {
  %packed = call i32 @llvm.SI.packf16(float %r, float %g)
  %low = bitcast i32 %packed to float
  call void @llvm.SI.export(i32 15, i32 1, i32 0, i32 0, i32 1, float %low, float %high, float undef, float undef)
  ret void
}

; CHECK-LABEL: define amdgpu_gs void @geometry(
define void @geometry() "ShaderType"="2" {
  ret void
}

; CHECK-LABEL: define amdgpu_cs void @compute(
define void @compute() "ShaderType"="3" {
  ret void
}

; CHECK-LABEL: define float @modern(
; CHECK-NEXT: call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
define float @modern(<8 x i32> %image, i32 %x) {
  %red = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %red
}

declare void @llvm.SI.export(i32, i32, i32, i32, i32, float, float, float, float)
declare i32 @llvm.SI.packf16(float, float)
declare float @llvm.amdgcn.image.load.1d.f32.i32(i32, i32, <8 x i32>, i32, i32)
