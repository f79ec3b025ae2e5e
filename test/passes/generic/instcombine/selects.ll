; RUN: passmill -S -passes=instcombine %s | FileCheck %s

define i32 @nested(i1 %c, i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @nested(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i32 [[X]], i32 [[Z]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %n = xor i1 %c, true
  %i = select i1 %c, i32 %x, i32 %y
  %r = select i1 %n, i32 %z, i32 %i
  ret i32 %r
}

define i32 @constants(i1 %c) {
; CHECK-LABEL: define i32 @constants(
; CHECK-SAME:  i1 [[C:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = zext i1 [[C]] to i32
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %s = select i1 %c, i32 4, i32 3
  %r = add i32 %s, -3
  ret i32 %r
}

define i1 @defined_logic(i1 %c, i1 noundef %d) {
; CHECK-LABEL: define i1 @defined_logic(
; CHECK-SAME:  i1 [[C:%.*]], i1 noundef [[D:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = and i1 [[C]], [[D]]
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

define i1 @poison_is_stopped(i1 %c, i1 %d) {
; CHECK-LABEL: define i1 @poison_is_stopped(
; CHECK-SAME:  i1 [[C:%.*]], i1 [[D:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i1 [[D]], i1 false
; CHECK-NEXT:    ret i1 [[R]]
; CHECK-NEXT:  }
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

define i32 @maximum(i32 %x) {
; CHECK-LABEL: define i32 @maximum(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = call i32 @llvm.smax.i32(i32 [[X]], i32 0)
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %c = icmp sge i32 %x, 0
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

define <4 x float> @vector_choice(<4 x i1> %c, <4 x float> %x, <4 x float> %y) {
; CHECK-LABEL: define <4 x float> @vector_choice(
; CHECK-SAME:  <4 x i1> [[C:%.*]], <4 x float> [[X:%.*]], <4 x float> [[Y:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = select <4 x i1> [[C]], <4 x float> [[X]], <4 x float> [[Y]]
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %m = sext <4 x i1> %c to <4 x i32>
  %n = xor <4 x i32> %m, <i32 -1, i32 -1, i32 -1, i32 -1>
  %a = bitcast <4 x float> %x to <4 x i32>
  %b = bitcast <4 x float> %y to <4 x i32>
  %k = and <4 x i32> %a, %m
  %l = and <4 x i32> %b, %n
  %o = or <4 x i32> %l, %k
  %r = bitcast <4 x i32> %o to <4 x float>
  ret <4 x float> %r
}

define i32 @masked(i1 %c, i32 %x) {
; CHECK-LABEL: define i32 @masked(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]]) {
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], i32 [[X]], i32 0
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %m = sext i1 %c to i32
  %r = and i32 %x, %m
  ret i32 %r
}

define i32 @hoisted(i1 %c, i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: define i32 @hoisted(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]], i32 [[Z:%.*]]) {
; CHECK-NEXT:    [[TMP1:%.*]] = select i1 [[C]], i32 [[X]], i32 [[Y]]
; CHECK-NEXT:    [[R:%.*]] = add i32 [[TMP1]], [[Z]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = add nsw i32 %x, %z
  %b = add i32 %y, %z
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @phis(i1 %c, i32 %x, i32 %y) {
; CHECK-LABEL: define i32 @phis(
; CHECK-SAME:  i1 [[C:%.*]], i32 [[X:%.*]], i32 [[Y:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[ELSE:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    br label %[[JOIN:.*]]
; CHECK:       [[ELSE]]:
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK:       [[JOIN]]:
; CHECK-NEXT:    [[TMP0:%.*]] = phi i32 [ [[X]], %[[THEN]] ], [ [[Y]], %[[ELSE]] ]
; CHECK-NEXT:    [[TMP1:%.*]] = phi i32 [ 1, %[[THEN]] ], [ 2, %[[ELSE]] ]
; CHECK-NEXT:    [[P:%.*]] = mul i32 [[TMP0]], 3
; CHECK-NEXT:    [[R:%.*]] = xor i32 [[P]], [[TMP1]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
entry:
  br i1 %c, label %then, label %else
then:
  %a = mul i32 %x, 3
  br label %join
else:
  %b = mul i32 %y, 3
  br label %join
join:
  %p = phi i32 [ %a, %then ], [ %b, %else ]
  %k = phi i8 [ 1, %then ], [ 2, %else ]
  %w = zext i8 %k to i32
  %r = xor i32 %p, %w
  ret i32 %r
}

define <4 x float> @no_choice_of_images(i1 %c, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b) {
; CHECK-LABEL: define <4 x float> @no_choice_of_images(
; CHECK-SAME:  i1 [[C:%.*]], target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[A:%.*]], target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[B:%.*]]) {
; CHECK-NEXT:    [[X:%.*]] = call <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[A]])
; CHECK-NEXT:    [[Y:%.*]] = call <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[B]])
; CHECK-NEXT:    [[R:%.*]] = select i1 [[C]], <4 x float> [[X]], <4 x float> [[Y]]
; CHECK-NEXT:    ret <4 x float> [[R]]
; CHECK-NEXT:  }
  %x = call <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a)
  %y = call <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b)
  %r = select i1 %c, <4 x float> %x, <4 x float> %y
  ret <4 x float> %r
}

declare <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)) nounwind willreturn readonly
; CHECK:       declare <4 x float> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)) #0
; CHECK:       declare i32 @llvm.smax.i32(i32, i32)
; CHECK:       attributes #0 = { nounwind readonly willreturn }
