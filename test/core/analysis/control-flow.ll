; RUN: passmill -disable-output -passes='print<postdomtree>' %s 2>&1 | FileCheck %s --check-prefix=POST
; RUN: passmill -disable-output -passes='print<domfrontier>' %s 2>&1 | FileCheck %s --check-prefix=FRONTIER
; RUN: passmill -disable-output -passes='print<loops>' %s 2>&1 | FileCheck %s --check-prefix=LOOPS
; RUN: passmill -disable-output -passes='print<callgraph>' %s 2>&1 | FileCheck %s --check-prefix=CALLS

; POST: %entry -> %outer
; POST-NEXT: %outer -> %latch
; POST-NEXT: %inner -> %latch
; POST-NEXT: %latch -> %end
; POST-NEXT: %end -> exit

; FRONTIER: %outer: %outer{{$}}
; FRONTIER-NEXT: %inner: %inner %latch{{$}}
; FRONTIER-NEXT: %latch: %outer{{$}}

; LOOPS: Loop at depth 1 containing: %outer<header>,%latch<latch><exiting>,%inner
; LOOPS-NEXT: Loop at depth 2 containing: %inner<header><latch><exiting>

; CALLS: @odd (recursive): @even (indirect)
; CALLS: @nest: @even
define void @nest(i1 %c) {
entry:
  call void @even(ptr null)
  br label %outer
outer:
  br i1 %c, label %inner, label %latch
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %end
end:
  ret void
}

define void @even(ptr %f) {
  call void @odd(ptr %f)
  ret void
}

define void @odd(ptr %f) {
  call void @even(ptr %f)
  call void %f()
  ret void
}
