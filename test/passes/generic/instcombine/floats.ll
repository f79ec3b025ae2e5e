; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define float @signs(float %x, float %y) {
; CHECK-LABEL: define float @signs(
; CHECK-SAME:  float [[X:%.*]], float [[Y:%.*]]) {
; CHECK-NEXT:    [[P:%.*]] = fmul float [[X]], -2.000000e+00
; CHECK-NEXT:    [[R:%.*]] = fsub float [[P]], [[Y]]
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %n = fsub float -0.0, %x
  %p = fmul float %n, 2.0
  %m = fneg float %y
  %r = fadd float %p, %m
  ret float %r
}

define float @negated_product(float %x) {
; CHECK-LABEL: define float @negated_product(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = fmul float [[X]], -3.000000e+00
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %p = fmul float %x, 3.0
  %r = fneg float %p
  ret float %r
}

define float @exact_inverse(float %x) {
; CHECK-LABEL: define float @exact_inverse(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = fmul float [[X]], 2.500000e-01
; CHECK-NEXT:    [[B:%.*]] = fdiv float [[A]], 3.000000e+00
; CHECK-NEXT:    [[C:%.*]] = fmul arcp float [[B]], 0x3FC99999A0000000
; CHECK-NEXT:    ret float [[C]]
; CHECK-NEXT:  }
  %a = fdiv float %x, 4.0
  %b = fdiv float %a, 3.0
  %c = fdiv arcp float %b, 5.0
  ret float %c
}

define float @fast(float %x) {
; CHECK-LABEL: define float @fast(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[B:%.*]] = fmul fast float [[X]], 6.000000e+00
; CHECK-NEXT:    ret float [[B]]
; CHECK-NEXT:  }
  %a = fmul fast float %x, 2.0
  %b = fmul fast float %a, 3.0
  %c = fadd nsz float %b, 0.0
  ret float %c
}

define float @strict(float %x) {
; CHECK-LABEL: define float @strict(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = fmul float [[X]], 5.000000e+00
; CHECK-NEXT:    [[B:%.*]] = fmul float [[A]], 3.000000e+00
; CHECK-NEXT:    [[C:%.*]] = fadd float [[B]], 0.000000e+00
; CHECK-NEXT:    [[D:%.*]] = fsub float 0.000000e+00, [[C]]
; CHECK-NEXT:    ret float [[D]]
; CHECK-NEXT:  }
  %a = fmul float %x, 5.0
  %b = fmul float %a, 3.0
  %c = fadd float %b, 0.0
  %d = fsub float 0.0, %c
  ret float %d
}

define float @multiply_add(float %x, float %z) {
; CHECK-LABEL: define float @multiply_add(
; CHECK-SAME:  float [[X:%.*]], float [[Z:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = fadd float [[X]], [[Z]]
; CHECK-NEXT:    [[B:%.*]] = fmul float [[A]], [[X]]
; CHECK-NEXT:    ret float [[B]]
; CHECK-NEXT:  }
  %a = call float @llvm.fmuladd.f32(float 1.0, float %x, float %z)
  %b = call float @llvm.fmuladd.f32(float %a, float %x, float -0.0)
  ret float %b
}

define float @narrow(float %x) {
; CHECK-LABEL: define float @narrow(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = fmul float [[X]], 2.500000e+00
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %w = fpext float %x to double
  %p = fmul double %w, 2.5
  %r = fptrunc double %p to float
  ret float %r
}

define float @constant_needs_double(float %x) {
; CHECK-LABEL: define float @constant_needs_double(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = fpext float [[X]] to double
; CHECK-NEXT:    [[P:%.*]] = fmul double [[W]], 1.000000e-01
; CHECK-NEXT:    [[R:%.*]] = fptrunc double [[P]] to float
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %w = fpext float %x to double
  %p = fmul double %w, 0.1
  %r = fptrunc double %p to float
  ret float %r
}

declare float @llvm.fmuladd.f32(float, float, float)
