; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define i32 @merge_constants(i32 %x) {
; CHECK-LABEL: define i32 @merge_constants(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[B:%.*]] = add nsw i32 [[X]], 3
; CHECK-NEXT:    ret i32 [[B]]
; CHECK-NEXT:  }
  %a = add nsw i32 1, %x
  %b = sub nsw i32 %a, -2
  ret i32 %b
}

; 100 + 100 wraps in eight bits, so the sum cannot keep nsw.
define i8 @merged_constants_wrap(i8 %x) {
; CHECK-LABEL: define i8 @merged_constants_wrap(
; CHECK-SAME:  i8 [[X:%.*]]) {
; CHECK-NEXT:    [[B:%.*]] = add i8 [[X]], -56
; CHECK-NEXT:    ret i8 [[B]]
; CHECK-NEXT:  }
  %a = add nsw i8 %x, 100
  %b = add nsw i8 %a, 100
  ret i8 %b
}

define i32 @difference(i32 %x) {
; CHECK-LABEL: define i32 @difference(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[B:%.*]] = sub i32 3, [[X]]
; CHECK-NEXT:    ret i32 [[B]]
; CHECK-NEXT:  }
  %a = add i32 %x, 2
  %b = sub i32 5, %a
  ret i32 %b
}

define i32 @negation(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @negation(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sub i32 [[X]], [[Y]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %n = sub i32 0, %y
  %r = add i32 %x, %n
  ret i32 %r
}

define i32 @cancel(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @cancel(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sub i32 [[Y]], [[Z]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = add i32 %x, %y
  %b = add i32 %z, %x
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @factor(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @factor(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = add i32 [[Y]], [[Z]]
; CHECK-NEXT:    [[R:%.*]] = mul i32 [[TMP1]], [[X]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = mul i32 %x, %y
  %b = mul i32 %z, %x
  %r = add i32 %a, %b
  ret i32 %r
}

define <2 x i32> @shifts(<2 x i32> %x) {
; CHECK-LABEL: define <2 x i32> @shifts(
; CHECK-SAME:  <2 x i32> [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = shl <2 x i32> [[X]], <i32 4, i32 4>
; CHECK-NEXT:    ret <2 x i32> [[R]]
; CHECK-NEXT:  }
  %a = add <2 x i32> %x, %x
  %r = mul <2 x i32> %a, <i32 8, i32 8>
  ret <2 x i32> %r
}

define i32 @scales(i32 %x) {
; CHECK-LABEL: define i32 @scales(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = mul i32 [[X]], 12
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = shl i32 %x, 2
  %r = mul i32 %a, 3
  ret i32 %r
}

define i32 @divide_not_negative(i16 %x) {
; CHECK-LABEL: define i32 @divide_not_negative(
; CHECK-SAME:  i16 [[X:%.*]]) {
; CHECK-NEXT:    [[W:%.*]] = zext i16 [[X]] to i32
; CHECK-NEXT:    [[Q:%.*]] = lshr i32 [[W]], 3
; CHECK-NEXT:    [[R:%.*]] = and i32 [[Q]], 3
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %w = zext i16 %x to i32
  %q = sdiv i32 %w, 8
  %r = srem i32 %q, 4
  ret i32 %r
}

define i32 @divide_may_be_negative(i32 %x) {
; CHECK-LABEL: define i32 @divide_may_be_negative(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[Q:%.*]] = sdiv i32 [[X]], 8
; CHECK-NEXT:    ret i32 [[Q]]
; CHECK-NEXT:  }
  %q = sdiv i32 %x, 8
  ret i32 %q
}

define i32 @shift_pair(i32 %x) {
; CHECK-LABEL: define i32 @shift_pair(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = and i32 [[X]], -8
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = ashr i32 %x, 3
  %r = shl i32 %a, 3
  ret i32 %r
}

define i32 @masked(i32 %x) {
; CHECK-LABEL: define i32 @masked(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = and i32 [[X]], 7
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = add i32 %x, 16
  %r = and i32 %a, 7
  ret i32 %r
}

define i32 @complement(i32 %x) {
; CHECK-LABEL: define i32 @complement(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = sub i32 -6, [[X]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = add i32 %x, 5
  %r = xor i32 %a, -1
  ret i32 %r
}

define i32 @de_morgan(i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @de_morgan(
; CHECK-SAME:  i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = or i32 [[X]], [[Y]]
; CHECK-NEXT:    [[R:%.*]] = xor i32 [[TMP1]], -1
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = xor i32 %x, -1
  %b = xor i32 %y, -1
  %r = and i32 %a, %b
  ret i32 %r
}

define i1 @booleans(i1 %x, i1 %y) {
; CHECK-LABEL: define i1 @booleans(
; CHECK-SAME:  i1 [[X:%.*]], i1 [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = xor i1 [[X]], [[Y]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = add i1 %x, %y
  ret i1 %r
}
