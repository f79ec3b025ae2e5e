; RUN: passmill -S -passes=always-inline %s | FileCheck %s

define internal target("spirv.Sampler") @choose(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b) alwaysinline {
  br i1 %c, label %yes, label %no
yes:
  ret target("spirv.Sampler") %a
no:
  ret target("spirv.Sampler") %b
}

define internal void @small() {
  ret void
}

; Two returns of a sampler meet in a slot, not in a phi.
; CHECK-LABEL: define void @samplers(
; CHECK-NOT: {{phi|@choose}}
; CHECK: load target("spirv.Sampler")
; CHECK: call void @small()
define void @samplers(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b) noinline optnone {
  %s = call target("spirv.Sampler") @choose(i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b)
  call void @small()
  ret void
}

define internal void @waits() alwaysinline convergent {
  %inner = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %inner) ]
  ret void
}

; CHECK-LABEL: @tokens(
; CHECK-NEXT: %outer = call token
; CHECK-NEXT: call void @barrier() [ "convergencectrl"(token %outer) ]
define void @tokens() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  call void @waits() [ "convergencectrl"(token %outer) ]
  ret void
}

define internal void @grows(i32 %n) alwaysinline {
  %array = alloca i8, i32 %n
  ret void
}

; CHECK-LABEL: @stack(
; CHECK-NEXT: [[TOP:%.*]] = call ptr @llvm.stacksave
; CHECK-NEXT: alloca i8, i32 %n
; CHECK-NEXT: call void @llvm.stackrestore{{.*}}(ptr [[TOP]])
define void @stack(i32 %n) {
  call void @grows(i32 %n)
  ret void
}

declare void @barrier() convergent
declare token @llvm.experimental.convergence.entry() convergent
