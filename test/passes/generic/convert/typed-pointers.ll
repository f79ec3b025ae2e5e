; RUN: passmill -passes=convert-typed-pointers -S %s | FileCheck %s
; RUN: passmill --typed-pointers -S %s | passmill -passes=convert-typed-pointers -S | FileCheck %s
; RUN: passmill -passes='print<pointee-types>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=PRINT

; CHECK: %list = type { i32, i8* }
%list = type { i32, ptr }

; CHECK: @table = global [4 x float] zeroinitializer
; CHECK: @second = global float* getelementptr ([4 x float], [4 x float]* @table, i32 0, i32 1)
; CHECK: @head = global %list { i32 1, i8* bitcast (%list* @head to i8*) }
; CHECK: @llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 1, void ()* @start, i8* null }]
@table = global [4 x float] zeroinitializer
@second = global ptr getelementptr ([4 x float], ptr @table, i32 0, i32 1)
@head = global %list { i32 1, ptr @head }
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define void @start() {
  ret void
}

; The first access decides, and one cast serves the others.
; CHECK-LABEL: define i32 @two_types(float* %p)
; CHECK-NEXT: store float 1.000000e+00, float* %p
; CHECK-NEXT: %1 = bitcast float* %p to i32*
; CHECK-NEXT: %n = load i32, i32* %1
; CHECK-NEXT: store i32 0, i32* %1
; PRINT: @two_types: i32 (float*)
define i32 @two_types(ptr %p) {
  store float 1.0, ptr %p
  %n = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %n
}

; A type flows through memory, choices, calls and results.
; CHECK-LABEL: define half* @flow(half* %a, i1 %c)
; CHECK-NEXT: %slot = alloca half*
; CHECK-NEXT: store half* null, half** %slot
; CHECK-NEXT: store half* %a, half** %slot
; CHECK-NEXT: %b = load half*, half** %slot
; CHECK-NEXT: %s = select i1 %c, half* %b, half* null
; CHECK-NEXT: call void @sink(half* %s)
; CHECK-NEXT: ret half* %s
; PRINT: @flow: half* (half*, i1)
; PRINT-NEXT: %slot: half**
define ptr @flow(ptr %a, i1 %c) {
  %slot = alloca ptr
  store ptr null, ptr %slot
  store ptr %a, ptr %slot
  %b = load ptr, ptr %slot
  %s = select i1 %c, ptr %b, ptr null
  call void @sink(ptr %s)
  ret ptr %s
}

define void @sink(ptr %p) {
  store half 0xH0000, ptr %p
  ret void
}

; CHECK-LABEL: define void @byte_steps(i64* %start)
; CHECK: %p = phi i64* [ %start, %0 ], [ [[NEXT:%[0-9]+]], %loop ]
; CHECK: %next = getelementptr i8, i8* %1, i64 8
; CHECK-NEXT: [[NEXT]] = bitcast i8* %next to i64*
define void @byte_steps(ptr %start) {
  br label %loop
loop:
  %p = phi ptr [ %start, %0 ], [ %next, %loop ]
  store i64 0, ptr %p
  %next = getelementptr i8, ptr %p, i64 8
  br label %loop
}

; CHECK-LABEL: define void @itself(i8** %p, i8* %callee, %list* byval(%list) %copy)
; CHECK: store i8** %p, i8*** %1
; CHECK: [[F:%[0-9]+]] = bitcast i8* %callee to void (%list*)*
; CHECK-NEXT: call void [[F]](%list* %copy)
; CHECK: call void @llvm.memset.p0i8.i64(i8* bitcast ([4 x float]* @table to i8*), i8 0
define void @itself(ptr %p, ptr %callee, ptr byval(%list) %copy) {
  store ptr %p, ptr %p
  call void %callee(ptr %copy)
  call void @llvm.memset.p0.i64(ptr @table, i8 0, i64 16, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
