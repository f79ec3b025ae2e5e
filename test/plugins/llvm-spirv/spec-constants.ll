; RUN: passmill llvm-spirv %s -o %t.spv
; RUN: passmill llvm-spirv -spec-const-info %t.spv | FileCheck %s --check-prefix=INFO
; RUN: passmill llvm-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=DEFAULT
; RUN: passmill llvm-spirv -r %t.spv -S -o - --spec-const "7:i32:40" | FileCheck %s --check-prefix=GIVEN
; RUN: not passmill llvm-spirv -r %t.spv -S -o - --spec-const "7:i64:40" 2>&1 | FileCheck %s --check-prefix=WRONG
; INFO: Spec const id = 7, size in bytes = 4
; DEFAULT: ret i32 3
; GIVEN: ret i32 40
; WRONG: error:

; Passes leave the constant for the driver to set.
; RUN: passmill -O2 %t.spv -o %t.optimized.spv
; RUN: passmill llvm-spirv -spec-const-info %t.optimized.spv | FileCheck %s --check-prefix=INFO

target triple = "spirv64-unknown-unknown"

define spir_func i32 @size() {
  %n = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 3)
  ret i32 %n
}

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
