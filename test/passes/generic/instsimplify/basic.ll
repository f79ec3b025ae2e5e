; RUN: passmill -S -passes=instsimplify %s | FileCheck %s

@table = constant [2 x i32] [i32 16777216, i32 2]
@variable = global i32 1

define i32 @identities(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @identities(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    ret i32 [[X]]
; CHECK-NEXT:  }
  %a = add i32 %x, %y
  %b = sub i32 %a, %y
  %c = mul i32 1, %b
  ret i32 %c
}

define i1 @known_bits(i8 %x) {
; CHECK-LABEL: define i1 @known_bits(
; CHECK-SAME:  i8 [[X:%.*]]) {
; CHECK-NEXT:    ret i1 true
; CHECK-NEXT:  }
  %w = zext i8 %x to i32
  %m = and i32 %w, 255
  %r = icmp ult i32 %m, 256
  ret i1 %r
}

define i1 @implied(i32 %x) {
; CHECK-LABEL: define i1 @implied(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[A:%.*]] = icmp slt i32 [[X]], 4
; CHECK-NEXT:    ret i1 [[A]]
; CHECK-NEXT:  }
  %a = icmp slt i32 %x, 4
  %b = icmp slt i32 %x, 8
  %r = and i1 %a, %b
  ret i1 %r
}

define float @members(float %x) {
; CHECK-LABEL: define float @members(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    ret float [[X]]
; CHECK-NEXT:  }
  %v = insertelement <4 x float> poison, float %x, i32 2
  %e = extractelement <4 x float> %v, i32 2
  %s = insertvalue { i32, float } poison, float %e, 1
  %r = extractvalue { i32, float } %s, 1
  ret float %r
}

define i16 @constant_bytes() {
; CHECK-LABEL: define i16 @constant_bytes(
; CHECK-SAME:  ) {
; CHECK-NEXT:    ret i16 513
; CHECK-NEXT:  }
  %p = getelementptr i8, ptr @table, i64 3
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

define i32 @variable_may_change() {
; CHECK-LABEL: define i32 @variable_may_change(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr @variable, align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = load i32, ptr @variable
  ret i32 %r
}

define i1 @may_be_nan(float %x) {
; CHECK-LABEL: define i1 @may_be_nan(
; CHECK-SAME:  float [[X:%.*]]) {
; CHECK-NEXT:    [[D:%.*]] = fsub float [[X]], [[X]]
; CHECK-NEXT:    [[R:%.*]] = fcmp oeq float [[D]], [[D]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %d = fsub float %x, %x
  %r = fcmp oeq float %d, %d
  ret i1 %r
}

define i32 @undef_is_not_poison(i1 %c, i32 %x) {
; CHECK-LABEL: define i32 @undef_is_not_poison(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i32 [[X]], i32 undef
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %r = select i1 %c, i32 %x, i32 undef
  ret i32 %r
}

define float @subnormal_may_flush() "denormal-fp-math-f32"="preserve-sign" {
; CHECK-LABEL: define float @subnormal_may_flush(
; CHECK-SAME:  ) #0 {
; CHECK-NEXT:    [[R:%.*]] = fmul float 0x3810000000000000, 5.000000e-01
; CHECK-NEXT:    ret float [[R]]
; CHECK-NEXT:  }
  %r = fmul float 0x3810000000000000, 0.5
  ret float %r
}
; CHECK:       attributes #0 = { "denormal-fp-math-f32"="preserve-sign" }
