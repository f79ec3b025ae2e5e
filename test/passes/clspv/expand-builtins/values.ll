; RUN: passmill -S -passes=clspv-expand-builtins %s | FileCheck %s

; CHECK-LABEL: @integers(
; CHECK-NEXT: call i32 @llvm.umax.i32(i32 %a, i32 %b)
; CHECK-NEXT: call i32 @llvm.sadd.sat.i32(
define i32 @integers(i32 %a, i32 %b) {
  %larger = call i32 @_Z3maxjj(i32 %a, i32 %b)
  %sum = call i32 @_Z7add_satii(i32 %larger, i32 %b)
  ret i32 %sum
}

; CHECK-LABEL: @saturates(
; CHECK-NEXT: [[LOW:%.+]] = call i32 @llvm.smax.i32(i32 %a, i32 0)
; CHECK-NEXT: [[HIGH:%.+]] = call i32 @llvm.smin.i32(i32 [[LOW]], i32 255)
; CHECK-NEXT: trunc i32 [[HIGH]] to i8
define i8 @saturates(i32 %a) {
  %byte = call i8 @_Z17convert_uchar_sati(i32 %a)
  ret i8 %byte
}

; CHECK-LABEL: @rounds(
; CHECK-NEXT: [[WHOLE:%.+]] = call float @llvm.floor.f32(float %x)
; CHECK-NEXT: call i32 @llvm.fptosi.sat.i32.f32(float [[WHOLE]])
define i32 @rounds(float %x) {
  %whole = call i32 @_Z19convert_int_sat_rtnf(float %x)
  ret i32 %whole
}

; A lane is chosen by the top bit of its mask.
; CHECK-LABEL: @selects(
; CHECK-NEXT: [[SET:%.+]] = icmp slt <2 x i32> %mask, zeroinitializer
; CHECK-NEXT: select <2 x i1> [[SET]], <2 x i32> %b, <2 x i32> %a
define <2 x i32> @selects(<2 x i32> %a, <2 x i32> %b, <2 x i32> %mask) {
  %chosen = call <2 x i32> @_Z6selectDv2_iS_S_(<2 x i32> %a, <2 x i32> %b, <2 x i32> %mask)
  ret <2 x i32> %chosen
}

; Floats are for a later pass, and a name that is not mangled is the program's.
; CHECK-LABEL: @untouched(
; CHECK-NEXT: call float @_Z3maxff(
; CHECK-NEXT: call i32 @abs(
define i32 @untouched(float %x, i32 %a) {
  %larger = call float @_Z3maxff(float %x, float %x)
  %size = call i32 @abs(i32 %a)
  ret i32 %size
}

declare i32 @_Z3maxjj(i32, i32)
declare float @_Z3maxff(float, float)
declare i32 @_Z7add_satii(i32, i32)
declare i32 @abs(i32)
declare i8 @_Z17convert_uchar_sati(i32)
declare i32 @_Z19convert_int_sat_rtnf(float)
declare <2 x i32> @_Z6selectDv2_iS_S_(<2 x i32>, <2 x i32>, <2 x i32>)
