; RUN: passmill -S -passes=clspv-widen-bytes %s | FileCheck %s --implicit-check-not=i8

; CHECK: define i1 @wraps(i32 %a, i32 %b)
; CHECK-NEXT: %[[SUM:.*]] = add i32 %a, %b
; CHECK-NEXT: %[[BYTE:.*]] = and i32 %[[SUM]], 255
; CHECK-NEXT: %[[HIGH:.*]] = shl i32 %[[BYTE]], 24
; CHECK-NEXT: %[[SIGNED:.*]] = ashr i32 %[[HIGH]], 24
; CHECK-NEXT: icmp slt i32 %[[SIGNED]], -3
define i1 @wraps(i8 %a, i8 %b) {
  %sum = add i8 %a, %b
  %less = icmp slt i8 %sum, -3
  ret i1 %less
}

; CHECK: select i1 %c, i32 200, i32 %a
define i8 @constant(i1 %c, i8 %a) {
  %r = select i1 %c, i8 200, i8 %a
  ret i8 %r
}

; CHECK: add i16 %a, %a
define i16 @alone(i16 %a) {
  %r = add i16 %a, %a
  ret i16 %r
}
