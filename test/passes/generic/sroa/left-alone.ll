; RUN: passmill -S -passes=sroa %s | FileCheck %s

target triple = "spir64"

define i32 @variable_index(i64 %i) {
; CHECK-LABEL: define i32 @variable_index(
; CHECK-SAME:  i64 [[I:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = alloca [4 x i32], align 4
; CHECK-NEXT:    store i32 1, ptr [[S]], align 4
; CHECK-NEXT:    [[P:%.*]] = getelementptr i32, ptr [[S]], i64 [[I]]
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[P]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %s = alloca [4 x i32]
  store i32 1, ptr %s
  %p = getelementptr i32, ptr %s, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @escapes() {
; CHECK-LABEL: define i32 @escapes(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[S:%.*]] = alloca [2 x i32], align 4
; CHECK-NEXT:    call void @use(ptr [[S]])
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[S]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %s = alloca [2 x i32]
  call void @use(ptr %s)
  %r = load i32, ptr %s
  ret i32 %r
}

define i32 @is_volatile() {
; CHECK-LABEL: define i32 @is_volatile(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[S:%.*]] = alloca [2 x i32], align 4
; CHECK-NEXT:    [[R:%.*]] = load volatile i32, ptr [[S]], align 4
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %s = alloca [2 x i32]
  %r = load volatile i32, ptr %s
  ret i32 %r
}

; These overlap in seven bytes, which no SPIR-V type has.
define i32 @odd_width(i32 %x) {
; CHECK-LABEL: define i32 @odd_width(
; CHECK-SAME:  i32 [[X:%.*]]) {
; CHECK-NEXT:    [[S:%.*]] = alloca [8 x i8], align 1
; CHECK-NEXT:    store i32 [[X]], ptr [[S]], align 1
; CHECK-NEXT:    [[P:%.*]] = getelementptr i8, ptr [[S]], i64 3
; CHECK-NEXT:    [[R:%.*]] = load i32, ptr [[P]], align 1
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %s = alloca [8 x i8]
  store i32 %x, ptr %s, align 1
  %p = getelementptr i8, ptr %s, i64 3
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @no_phi_of_images(i1 %c, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b) {
; CHECK-LABEL: define target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) @no_phi_of_images(
; CHECK-SAME:  i1 [[C:%.*]], target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[A:%.*]], target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[B:%.*]]) {
; CHECK-NEXT:  [[ENTRY:.*]]:
; CHECK-NEXT:    [[S:%.*]] = alloca target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), align 8
; CHECK-NEXT:    store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[A]], ptr [[S]], align 8
; CHECK-NEXT:    br i1 [[C]], label %[[THEN:.*]], label %[[JOIN:.*]]
; CHECK:       [[THEN]]:
; CHECK-NEXT:    store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[B]], ptr [[S]], align 8
; CHECK-NEXT:    br label %[[JOIN]]
; CHECK:       [[JOIN]]:
; CHECK-NEXT:    [[R:%.*]] = load target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), ptr [[S]], align 8
; CHECK-NEXT:    ret target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) [[R]]
; CHECK-NEXT:  }
entry:
  %s = alloca target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
  store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %a, ptr %s
  br i1 %c, label %then, label %join
then:
  store target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %b, ptr %s
  br label %join
join:
  %r = load target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), ptr %s
  ret target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %r
}

declare void @use(ptr)
