; Loop controls, sizes given by id and annotations of members are read, and the loop controls are written back.
; RUN: split-file %s %t
; RUN: passmill llvm-spirv -r %t/k.spvasm -S -o %t/k.ll
; RUN: FileCheck %s < %t/k.ll
; RUN: passmill llvm-spirv %t/k.ll -spirv-tools-dis -o - | FileCheck %s --check-prefix=BACK
; RUN: passmill llvm-spirv %t/k.ll -spirv-tools-dis -o - --spirv-max-version=1.0 | FileCheck %s --check-prefix=OLD

; CHECK: [[TEXT:@[0-9]+]] = {{.*}} c"second\00"
; CHECK: @k(ptr addrspace(1) dereferenceable(12)
; CHECK: [[MEMBER:%[0-9]+]] = getelementptr inbounds {{.*}}, i32 0, i32 1
; CHECK: @llvm.ptr.annotation.p0.p0(ptr [[MEMBER]], ptr [[TEXT]],
; CHECK: !"llvm.loop.unroll.enable"
; CHECK: !"llvm.loop.ivdep.safelen", i32 3
; CHECK: !"llvm.loop.unroll.count", i32 8
; BACK: OpLoopMerge {{.*}} Unroll|DependencyLength|PartialCount 3 8
; OLD: OpLoopMerge {{.*}} Unroll{{$}}

;--- k.spvasm
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
OpMemberDecorateString %pair 1 UserSemantic "second"
OpDecorateId %data MaxByteOffsetId %size
%void = OpTypeVoid
%int = OpTypeInt 32 0
%bool = OpTypeBool
%pair = OpTypeStruct %int %int
%private = OpTypePointer Function %pair
%global = OpTypePointer CrossWorkgroup %int
%size = OpConstant %int 12
%signature = OpTypeFunction %void %global %bool
%k = OpFunction %void None %signature
%data = OpFunctionParameter %global
%again = OpFunctionParameter %bool
%entry = OpLabel
%slot = OpVariable %private Function
OpBranch %loop
%loop = OpLabel
OpLoopMerge %done %loop Unroll|DependencyLength|MinIterations|PartialCount 3 4 8
OpBranchConditional %again %loop %done
%done = OpLabel
OpReturn
OpFunctionEnd
