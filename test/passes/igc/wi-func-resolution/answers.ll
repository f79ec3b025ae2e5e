; RUN: passmill -S %s -passes=igc-wi-func-analysis,igc-callgraphscc-analysis,igc-add-implicit-args,igc-wi-func-resolution | FileCheck %s
; RUN: not passmill -S %s -passes=igc-wi-func-resolution 2>&1 | FileCheck %s --check-prefix=MISSING

; MISSING: error: {{.*}} run igc-wi-func-analysis

; CHECK-LABEL: @kernel(
; CHECK-NEXT: zext i16 %localIdX to i32
; CHECK-NEXT: extractelement <3 x i32> %numWorkGroups, i32 %axis
; CHECK-NEXT: %cmpDim = icmp eq i32 %axis, 0
; CHECK-NEXT: %tmpOffsetR0 = select i1 %cmpDim, i32 1, i32 5
; CHECK-NEXT: %offsetR0 = add i32 %axis, %tmpOffsetR0
; CHECK-NEXT: %groupId = extractelement <8 x i32> %r0, i32 %offsetR0
define spir_kernel void @kernel(i32 %axis) {
  call i32 @__builtin_IB_get_local_id_x()
  call i32 @__builtin_IB_get_num_groups(i32 %axis)
  call i32 @__builtin_IB_get_group_id(i32 %axis)
  call i32 @helper()
  ret void
}

; CHECK-LABEL: define internal i32 @helper()
; CHECK-NEXT: call i32 @llvm.genx.GenISA.getWorkDim
define internal i32 @helper() {
  %count = call i32 @__builtin_IB_get_work_dim()
  ret i32 %count
}

declare i32 @__builtin_IB_get_local_id_x()
declare i32 @__builtin_IB_get_num_groups(i32)
declare i32 @__builtin_IB_get_group_id(i32)
declare i32 @__builtin_IB_get_work_dim()
