; Every kind of constant as an operand in a body. Some are also parts of others, or stand in an initializer or in metadata.
@table = global [4 x i32] [i32 7, i32 8, i32 9, i32 10]
@pair = global { i32, float } { i32 7, float 1.500000e+00 }
@second = global ptr getelementptr inbounds ([4 x i32], ptr @table, i64 0, i64 1)

define { i32, <2 x float> } @parts(i32 %x, ptr %out) {
entry:
  %sum = add i32 %x, 7
  store float 1.500000e+00, ptr %out, align 4
  store { i32, float } { i32 7, float 1.500000e+00 }, ptr %out, align 4
  store <2 x i32> <i32 7, i32 undef>, ptr %out, align 8
  store i128 -170141183460469231731687303715884105728, ptr %out, align 16
  store i32 %sum, ptr getelementptr inbounds ([4 x i32], ptr @table, i64 0, i64 1), align 4, !note !0
  store { ptr, i32 } { ptr @table, i32 7 }, ptr %out, align 8
  %slot = alloca i32, i32 7, align 4
  switch i32 %x, label %done [
    i32 8, label %other
    i32 7, label %done
  ]

other:
  %read = call i32 asm "mov $0, $1", "=r,r"(i32 7)
  br label %done

done:
  %address = phi i64 [ ptrtoint (ptr @pair to i64), %entry ], [ ptrtoint (ptr @pair to i64), %entry ], [ 7, %other ]
  ret { i32, <2 x float> } { i32 7, <2 x float> <float 1.500000e+00, float 2.500000e+00> }
}

define void @quiet() {
entry:
  br label %unused

unused:
  ret void
}

define void @ahead(ptr %out) {
entry:
  store ptr blockaddress(@jumps, %far), ptr %out, align 8
  ret void
}

define i32 @jumps(i1 %c) {
entry:
  %target = select i1 %c, ptr blockaddress(@jumps, %near), ptr blockaddress(@jumps, %far)
  indirectbr ptr %target, [label %near, label %far]

near:
  ret i32 7

far:
  ret i32 11
}

define void @behind(ptr %out) {
entry:
  store ptr blockaddress(@jumps, %near), ptr %out, align 8
  store ptr blockaddress(@quiet, %unused), ptr %out, align 8
  ret void
}

!0 = !{i32 7, i32 11}
