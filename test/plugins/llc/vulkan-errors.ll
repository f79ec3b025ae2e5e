; What a shader cannot express is an error at its place.
; RUN: split-file %s %t
; RUN: not llc -O0 -march=spirv %t/recursion.ll -o - 2>&1 | FileCheck %s --check-prefix=RECURSION
; RUN: not llc -O0 -march=spirv %t/indirect.ll -o - 2>&1 | FileCheck %s --check-prefix=INDIRECT
; RUN: not llc -O0 -march=spirv %t/parameters.ll -o - 2>&1 | FileCheck %s --check-prefix=PARAMETERS
; RUN: not llc -O0 -march=spirv %t/stage.ll -o - 2>&1 | FileCheck %s --check-prefix=STAGE
; RUN: not llc -O0 -march=spirv %t/threads.ll -o - 2>&1 | FileCheck %s --check-prefix=THREADS
; RUN: not llc -O0 -march=spirv %t/undefined.ll -o - 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; RUN: not llc -O0 -march=spirv %t/integer.ll -o - 2>&1 | FileCheck %s --check-prefix=INTEGER
; RUN: not llc -O0 -march=spirv %t/step.ll -o - 2>&1 | FileCheck %s --check-prefix=STEP
; RUN: not llc -O0 -march=spirv %t/next.ll -o - 2>&1 | FileCheck %s --check-prefix=NEXT
; RUN: not llc -O0 -march=spirv %t/length.ll -o - 2>&1 | FileCheck %s --check-prefix=LENGTH
; RUN: not llc -O0 -march=spirv %t/double.ll -o - 2>&1 | FileCheck %s --check-prefix=DOUBLE
; RUN: not llc -O0 -march=spirv %t/signature.ll -o - 2>&1 | FileCheck %s --check-prefix=SIGNATURE
; RUN: not llc -O0 -march=spirv %t/uniform.ll -o - 2>&1 | FileCheck %s --check-prefix=UNIFORM
; RUN: not llc -O0 -march=spirv %t/shared.ll -o - 2>&1 | FileCheck %s --check-prefix=SHARED
; RUN: not llc -O0 -march=spirv %t/unbound.ll -o - 2>&1 | FileCheck %s --check-prefix=UNBOUND
; RUN: not llc -O0 -march=spirv %t/pushes.ll -o - 2>&1 | FileCheck %s --check-prefix=PUSHES
; RUN: not llc -O0 -march=spirv %t/returned.ll -o - 2>&1 | FileCheck %s --check-prefix=RETURNED

;--- recursion.ll
define void @f() {
  call void @f()
  ret void
}
; RECURSION: recursion.ll:2:{{[0-9]+}}: error: a shader cannot be recursive

;--- indirect.ll
define void @f(ptr %p) {
  call void %p()
  ret void
}
; INDIRECT: indirect.ll:2:{{[0-9]+}}: error: a shader can only call a function by its name

;--- parameters.ll
define void @f(i32 %x) "hlsl.shader"="compute" {
  ret void
}
; PARAMETERS: parameters.ll:1:{{[0-9]+}}: error: the entry point @f can neither take nor return values

;--- stage.ll
define void @f() "hlsl.shader"="pixel" {
  ret void
}
; STAGE: stage.ll:1:{{[0-9]+}}: error: @f is a pixel shader; only compute shaders are supported

;--- threads.ll
define void @f() "hlsl.shader"="compute" "hlsl.numthreads"="8,0" {
  ret void
}
; THREADS: threads.ll:1:{{[0-9]+}}: error: "hlsl.numthreads" must be three positive numbers

;--- undefined.ll
define void @f() "hlsl.shader"="compute" {
  call void @g()
  ret void
}
declare void @g()
; UNDEFINED: undefined.ll:2:{{[0-9]+}}: error: @g is called but has no body

;--- integer.ll
define i32 @f(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %v = load i32, ptr %p
  ret i32 %v
}
; INTEGER: integer.ll:2:{{[0-9]+}}: error: this pointer comes from an integer

;--- step.ll
define i32 @f(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %q
  ret i32 %v
}
; STEP: step.ll:3:{{[0-9]+}}: error: a shader cannot step from a parameter

;--- next.ll
define i32 @f(ptr %p, i32 %i) {
  %q = getelementptr [2 x i32], ptr %p, i32 %i
  %v = load i32, ptr %q
  ret i32 %v
}
; NEXT: next.ll:3:{{[0-9]+}}: error: a shader cannot step from a parameter

;--- length.ll
define void @f(i32 %n) {
  %p = alloca i32, i32 %n
  store volatile i32 0, ptr %p
  ret void
}
; LENGTH: length.ll:2:{{[0-9]+}}: error: a shader cannot have an array of variable length

;--- double.ll
define double @f(double %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}
declare double @llvm.sin.f64(double)
; DOUBLE: double.ll:2:{{[0-9]+}}: error: Vulkan has no llvm.sin on double

;--- signature.ll
define i32 @f(float %x) {
  %r = call i32 @llvm.spv.frac.f32(float %x)
  ret i32 %r
}
declare i32 @llvm.spv.frac.f32(float)
; SIGNATURE: signature.ll:2:{{[0-9]+}}: error: @llvm.spv.frac.f32 cannot have the type i32 (float)

;--- uniform.ll
@u = external addrspace(12) global { i32 }
define void @f() {
  store i32 0, ptr addrspace(12) @u
  ret void
}
; UNIFORM: uniform.ll:3:{{[0-9]+}}: error: @u cannot be written

;--- shared.ll
@s = addrspace(3) global i32 1
define void @f() {
  store i32 0, ptr addrspace(3) @s
  ret void
}
; SHARED: shared.ll:1:{{[0-9]+}}: error: work-group memory can only start as zeros

;--- unbound.ll
@u = external addrspace(11) global { i32 }
define void @f() "hlsl.shader"="compute" {
  store i32 0, ptr addrspace(11) @u
  ret void
}
; UNBOUND: unbound.ll:1:{{[0-9]+}}: error: @u has no descriptor set and binding

;--- pushes.ll
@a = external addrspace(13) global { i32 }
@b = external addrspace(13) global { i32 }
define void @f() "hlsl.shader"="compute" {
  load volatile i32, ptr addrspace(13) @a
  load volatile i32, ptr addrspace(13) @b
  ret void
}
; PUSHES: pushes.ll:3:{{[0-9]+}}: error: @f uses two blocks of push constants

;--- returned.ll
define ptr @f(ptr %p) {
  ret ptr %p
}
; RETURNED: returned.ll:2:{{[0-9]+}}: error: a shader cannot use a pointer in 'ret'
