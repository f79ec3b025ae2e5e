; RUN: passmill -disable-output -passes='print<demanded-elements>' %s 2>&1 | FileCheck %s

; Round the loop, lane 0 comes from lane 1, which comes from the insert.
; CHECK: %texel: 0 1{{$}}
; CHECK-NEXT: %other: 0{{$}}
; CHECK-NEXT: %wide: 1{{$}}
; CHECK-NEXT: %stored: 0 1{{$}}
; CHECK-NEXT: %unused: none
define float @lanes(<4 x float> %texel, <4 x float> %other, <2 x i64> %wide, <2 x float> %stored, <2 x float> %unused, i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %v = phi <4 x float> [ %texel, %entry ], [ %next, %loop ]
  %turned = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %next = insertelement <4 x float> %turned, float 0.0, i32 1
  br i1 %c, label %loop, label %end
end:
  %chosen = select i1 %c, <4 x float> %v, <4 x float> %other
  %x = extractelement <4 x float> %chosen, i32 0
  %halves = bitcast <2 x i64> %wide to <4 x float>
  %y = extractelement <4 x float> %halves, i32 2
  store <2 x float> %stored, ptr %p
  %r = fadd float %x, %y
  ret float %r
}
