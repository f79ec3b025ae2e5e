; A variable of this type is the constant that makes a pipe's storage, and a struct holds that itself.
; RUN: passmill llvm-spirv %s -spirv-tools-dis -o - | FileCheck %s
; CHECK: [[TYPE:%[0-9]+]] = OpTypePipeStorage
; CHECK: [[HOLDER:%[0-9]+]] = OpTypeStruct [[TYPE]]
; CHECK: [[STORAGE:%[0-9]+]] = OpConstantPipeStorage [[TYPE]] 8 4 32
; CHECK: OpConstantComposite [[HOLDER]] [[STORAGE]]
target triple = "spir64"

%spirv.ConstantPipeStorage = type { i32, i32, i32 }
%holder = type { ptr addrspace(1) }

@sizes = addrspace(1) global %spirv.ConstantPipeStorage { i32 8, i32 4, i32 32 }
@queue = addrspace(1) global %holder { ptr addrspace(1) @sizes }
