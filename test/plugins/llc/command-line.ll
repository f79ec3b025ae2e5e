; RUN: llc -O0 -verify-machineinstrs -mtriple=spirv1.5-vulkan-unknown %s -o - | FileCheck %s -DVERSION=1.5
; RUN: llc -O3 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=asm %s -o - | FileCheck %s -DVERSION=1.3
; RUN: llc -march=spirv < %s | FileCheck %s -DVERSION=1.3

; CHECK: ; Version: [[VERSION]]
; CHECK: OpCapability Shader
; CHECK: OpDecorate %[[#F:]] LinkageAttributes "dot" Export
; CHECK: %[[#F]] = OpFunction {{.*}} ; -- Begin function dot
; CHECK: OpIMul
; CHECK: OpFunctionEnd
; CHECK-NEXT: ; -- End function

; RUN: llc -mtriple=spirv1.5-vulkan-unknown --spirv-ext=+SPV_KHR_integer_dot_product %s -o - | FileCheck %s --check-prefix=DOT
; DOT: OpCapability DotProductInputAll
; DOT: OpExtension "SPV_KHR_integer_dot_product"
; DOT: OpSDot

; RUN: rm -rf %t && llc -march=spirv -filetype=obj --out-dir %t %s && llc -march=spirv --out-dir %t %s
; RUN: passmill llvm-spirv -to-text %t/command-line.spv -o - | FileCheck %s --check-prefix=BINARY
; RUN: FileCheck %s -DVERSION=1.3 < %t/command-line.s
; BINARY: Capability Shader

; RUN: not llc %s -o - 2>&1 | FileCheck %s --check-prefix=NO-TARGET
; NO-TARGET: command-line.ll: error: the module names no target; try -mtriple=spirv-unknown-vulkan1.3-compute
; RUN: not llc -mtriple=x86_64-linux %s -o - 2>&1 | FileCheck %s --check-prefix=OTHER-TARGET
; OTHER-TARGET: error: there is no back end for 'x86_64-linux'
; RUN: not llc -mtriple=spirv1.6-unknown-vulkan1.2 %s -o - 2>&1 | FileCheck %s --check-prefix=TOO-NEW
; TOO-NEW: names SPIR-V 1.6, but this target ends at 1.5

define i32 @dot(<2 x i32> %a, <2 x i32> %b) {
  %r = call i32 @llvm.spv.sdot.v2i32(<2 x i32> %a, <2 x i32> %b)
  ret i32 %r
}

declare i32 @llvm.spv.sdot.v2i32(<2 x i32>, <2 x i32>)
