; RUN: passmill -S -passes=simplifycfg %s | FileCheck %s
; RUN: passmill -S -passes='simplifycfg<speculation=-1>' %s | FileCheck %s --check-prefix=NONE

; NONE-NOT: select i1
; CHECK-LABEL: @triangle(
; CHECK-NEXT: entry:
; CHECK-NEXT: %y = add i32 %x, 1
; CHECK-NEXT: %r = select i1 %c, i32 %y, i32 %x
; CHECK-NEXT: ret i32 %r
define i32 @triangle(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = add i32 %x, 1
  br label %end
end:
  %r = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @both(
; CHECK: %or.cond = select i1 %c, i1 %d, i1 false
; CHECK-NEXT: br i1 %or.cond, label %then, label %end
define void @both(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %second, label %end
second:
  %d = icmp sgt i32 %x, 0
  br i1 %d, label %then, label %end
then:
  store i32 %x, ptr %p
  br label %end
end:
  ret void
}

; CHECK-LABEL: @may_trap(
; CHECK: then:
; CHECK-NEXT: sdiv
define i32 @may_trap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = sdiv i32 1, %x
  br label %end
end:
  %r = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @convergent(
; CHECK: then:
; CHECK-NEXT: call i32 @ballot()
define i32 @convergent(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  %y = call i32 @ballot()
  br label %end
end:
  %r = phi i32 [ %y, %then ], [ 0, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @samplers(
; CHECK-NOT: select
; CHECK: phi
define target("spirv.Sampler") @samplers(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi target("spirv.Sampler") [ %a, %then ], [ %b, %entry ]
  ret target("spirv.Sampler") %r
}

declare i32 @ballot() convergent speculatable nounwind willreturn memory(none)
