; SPIR-V has no global variable in generic or private memory.
; RUN: passmill -S -passes=opencl-place-globals %s | FileCheck %s
; CHECK:       @generic = addrspace(1) global i32 1

target triple = "spirv64-unknown-unknown"

@generic = addrspace(4) global i32 1
@private = private unnamed_addr constant i32 2
@left_alone = addrspace(2) constant i32 3

define i32 @sum() {
; CHECK-LABEL: define i32 @sum(
; CHECK-SAME:  ) {
; CHECK-NEXT:    [[TMP1:%.*]] = alloca i32, align 4
; CHECK-NEXT:    store i32 2, ptr [[TMP1]], align 4
; CHECK-NEXT:    [[A:%.*]] = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @generic to ptr addrspace(4)), align 4
; CHECK-NEXT:    [[B:%.*]] = load i32, ptr [[TMP1]], align 4
; CHECK-NEXT:    [[R:%.*]] = add i32 [[A]], [[B]]
; CHECK-NEXT:    ret i32 [[R]]
; CHECK-NEXT:  }
  %a = load i32, ptr addrspace(4) @generic
  %b = load i32, ptr @private
  %r = add i32 %a, %b
  ret i32 %r
}
