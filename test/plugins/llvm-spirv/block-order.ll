; A block may stand ahead of the one that defines its operands, as older translators write it.
; RUN: split-file %s %t
; RUN: passmill llvm-spirv -r -S %t/late.spvasm -o - | FileCheck %s
; RUN: not passmill llvm-spirv -r -S %t/never.spvasm -o - 2>&1 | FileCheck %s --check-prefix=NEVER

; CHECK:      entry:
; CHECK-NEXT:   br label %first
; CHECK:      second:
; CHECK-NEXT:   %product = mul i32 %sum, %x
; CHECK-NEXT:   ret i32 %product
; CHECK:      dead:
; CHECK-NEXT:   ret i32 %product
; CHECK:      first:
; CHECK-NEXT:   %sum = add i32 %x, %x

; NEVER: never.spvasm:10:1: error: OpIMul: %sum is not a value that is defined here

;--- late.spvasm
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpName %x "x"
OpName %entry "entry"
OpName %first "first"
OpName %second "second"
OpName %dead "dead"
OpName %sum "sum"
OpName %product "product"
OpDecorate %f LinkageAttributes "f" Export
%int = OpTypeInt 32 0
%type = OpTypeFunction %int %int
%f = OpFunction %int None %type
%x = OpFunctionParameter %int
%entry = OpLabel
OpBranch %first
%second = OpLabel
%product = OpIMul %int %sum %x
OpReturnValue %product
%dead = OpLabel
OpReturnValue %product
%first = OpLabel
%sum = OpIAdd %int %x %x
OpBranch %second
OpFunctionEnd

;--- never.spvasm
OpCapability Addresses
OpCapability Linkage
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
%int = OpTypeInt 32 0
%type = OpTypeFunction %int %int
%f = OpFunction %int None %type
%x = OpFunctionParameter %int
%entry = OpLabel
%product = OpIMul %int %sum %x
OpBranch %later
%later = OpLabel
%sum = OpIAdd %int %x %x
OpReturnValue %product
OpFunctionEnd
