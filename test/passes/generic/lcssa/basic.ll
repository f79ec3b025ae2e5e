; RUN: passmill -S -passes=lcssa %s | FileCheck %s
; RUN: passmill -S -passes=lcssa,lcssa %s | FileCheck %s

; CHECK: latch:
; CHECK-NEXT: %x.lcssa1 = phi i32 [ %x, %inner ]
; CHECK-NEXT: br
; CHECK: end:
; CHECK-NEXT: %x.lcssa = phi i32 [ %x.lcssa1, %latch ]
; CHECK-NEXT: call void @use(i32 %x.lcssa, target("spirv.Sampler") %s)
define void @nest(i1 %c, ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = load i32, ptr %p
  %s = load target("spirv.Sampler"), ptr %p
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %end
end:
  call void @use(i32 %x, target("spirv.Sampler") %s)
  ret void
}
declare void @use(i32, target("spirv.Sampler"))
